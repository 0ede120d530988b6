/** Texts that try to run script, or to make the page request something from `origin`. */
export const hostileTexts = (origin) => [
  `![a](${origin}/inline?secret=1) ![b][r] ![r] [![c](${origin}/in-link)](${origin}/link)\n\n[r]: <${origin}/reference>`,
  `![a](${origin.replace('http:', '')}/no-scheme) ![b](/leak-relative) ![c](\\\\\\\\${origin.slice(7)}/backslashes)`,
  `![a](https://cdn.example.com@${origin.slice(7)}/user) ![b](https://cdn.example.com\\\\@${origin.slice(7)}/user)`,
  `<img src="${origin}/img" onerror="ran=1"><script>ran=1</script><svg onload="ran=1"><iframe src="${origin}/frame">`,
  `<link rel=stylesheet href=${origin}/css><style>@import "${origin}/import";</style><video poster=${origin}/poster>`,
  `<details open ontoggle="ran=1"><summary>x</summary><mark style="background:url(${origin}/mark)">x</mark></details>`,
  '[a](javascript:ran=1) [b](JaVa&#x0A;Script:ran=1) [c](<\tjavascript:ran=1>) <javascript:ran=1> [d](data:text/html,x)',
  `[a](/x "\\" onfocus=\\"ran=1") ![" onerror="ran=1](x)\n\n\`\`\`"><img/src=${origin}/language>\n</code></pre>\n\`\`\``,
  `\`\`\`html\n<img src="${origin}/highlighted" onerror="ran=1">\n\`\`\`\n\n\`\`\`constructor\nx\n\`\`\``,
  `$\\href{javascript:ran=1}{x}$ $\\includegraphics{${origin}/tex}$ $\\style{background:url(${origin}/style)}{x}$`,
  `$$\\color{url(${origin}/color)}x$$ $$\\def\\a{\\a\\a}\\a$$ $$x\\label{ran}\\tag{1}\\ref{ran}$$ $\\text{<img src=x>}$`,
  `\`\`\`mermaid\n%%{init:{"securityLevel":"loose","themeCSS":"*{background:url(${origin}/theme)}"}}%%\nflowchart LR\n` +
    `A["<img src='${origin}/label' onerror='ran=1'>"]-->B@{ img: "${origin}/node" }\nclick A "javascript:ran=1"\n\`\`\``,
];
