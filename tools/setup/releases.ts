// The official releases that set-up fetches on a machine without conda.

export interface Archive {
  url: string;
  sha256: string;
}

export interface Library extends Archive {
  /** The one folder at the top of the archive. */
  folder: string;
}

export interface Emsdk {
  version: string;
  repository: string;
  /** The commit that the version's tag names. Git checks what it fetches against it. */
  commit: string;
  /** The build of the compiler that emscripten-releases-tags.json gives for the version. */
  build: string;
  /** That build's archives, by Node's `platform-arch`. */
  compilers: Record<string, Archive>;
}

export interface Releases {
  emsdk: Emsdk;
  json: Library;
  googleTest: Library;
}

const build = 'cb2a69bce627bd2247624c71fc12907cb8785d2f';
const compiler = (system: string, suffix: string, sha256: string) => ({
  url: `https://storage.googleapis.com/webassembly/emscripten-releases-builds/${system}/${build}/wasm-binaries${suffix}.tar.xz`,
  sha256,
});

export const OFFICIAL_RELEASES: Releases = {
  emsdk: {
    version: '4.0.9',
    repository: 'https://github.com/emscripten-core/emsdk.git',
    commit: '3bcf1dcd01f040f370e10fe673a092d9ed79ebb5',
    build,
    // The checksums are from bazel/revisions.bzl in emsdk's repository.
    compilers: {
      'linux-x64': compiler('linux', '', 'c6fd245138e6bbdd8349963cb4045c557d657e4be0ea44155375633c689c8be9'),
      'linux-arm64': compiler('linux', '-arm64', '872d7f5870f1bfc523a446ca66ab1b47009a96be33c398dbbb12a56597e46ab5'),
      'darwin-x64': compiler('mac', '', '7efb0a6ddcb915aeca9f8685db909ae7799452894876fc1223a78d5c3288ff2d'),
      'darwin-arm64': compiler('mac', '-arm64', 'b97f3cda61211dd83b31ef9ea92e83d416a9422192cf3ee484fffe11e5d6e5b9'),
    },
  },
  json: {
    url: 'https://github.com/nlohmann/json/releases/download/v3.12.0/json.tar.xz',
    sha256: '42f6e95cad6ec532fd372391373363b62a14af6d771056dbfc86160e6dfff7aa',
    folder: 'json',
  },
  googleTest: {
    url: 'https://github.com/google/googletest/releases/download/v1.17.0/googletest-1.17.0.tar.gz',
    sha256: '65fab701d9829d38cb77c14acdc431d2108bfdbf8979e40eb8ae567edf10b27c',
    folder: 'googletest-1.17.0',
  },
};
