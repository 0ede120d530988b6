#include "cases/case_file.hpp"

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include "base/ascii.hpp"
#include "data_cases.hpp"
#include "support/speaker.hpp"

namespace runglass::test {
namespace {

using Cells = std::vector<std::string>;

// A `case` or a `steps` block, as it is written.
struct Block {
  Line head;
  std::string needs;
  Cells columns;
  std::vector<Cells> rows;
  std::vector<Line> steps;
};

std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

Cells split(std::string_view text, std::string_view separator) {
  Cells cells;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    cells.emplace_back(trimmed(text.substr(0, end)));
    text.remove_prefix(end + separator.size());
  }
  cells.emplace_back(trimmed(text));
  return cells;
}

// The length of the word or JSON value that the text begins with.
std::size_t length_of_value(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (in_string && c == '\\') {
      ++at;
    } else if (c == '"') {
      in_string = !in_string;
    } else if (!in_string) {
      if (depth == 0 && (c == ' ' || c == ';')) return at;
      if (c == '{' || c == '[') ++depth;
      if (c == '}' || c == ']') --depth;
    }
  }
  return text.size();
}

std::string replaced(std::string text, std::string_view name, std::string_view value) {
  for (std::size_t at = 0; (at = text.find(name, at)) != std::string::npos; at += value.size()) {
    text.replace(at, name.size(), value);
  }
  return text;
}

// `<<3*a$#>>` stands for `a0a1a2`.
std::string with_repeats(std::string text) {
  for (std::size_t start = 0; (start = text.find("<<", start)) != std::string::npos;) {
    const std::size_t star = text.find('*', start);
    const std::size_t end = text.find(">>", star);
    if (end == std::string::npos) break;
    std::string repeated;
    const std::string piece = text.substr(star + 1, end - star - 1);
    const std::uint32_t count = parse_json(text.substr(start + 2, star - start - 2)).count();
    for (std::uint32_t index = 0; index < count; ++index) repeated += replaced(piece, "$#", std::to_string(index));
    text.replace(start, end + 2 - start, repeated);
    start += repeated.size();
  }
  return text;
}

// A line that is indented by four spaces or more goes on from the line before it.
std::vector<Line> lines_of(const std::string& path) {
  std::vector<Line> lines;
  std::istringstream file(contents_of(path));
  int number = 0;
  for (std::string text; std::getline(file, text);) {
    ++number;
    const std::string_view content = trimmed(text);
    if (content.empty() || content.starts_with('#')) continue;
    if (text.starts_with("    ") && !lines.empty()) {
      lines.back().text.append(" ").append(content);
    } else {
      lines.push_back({number, std::string(content)});
    }
  }
  return lines;
}

// A condition is a word, `!word`, or several with `|` between them, of which one must hold.
bool holds(std::string_view condition, std::string_view protocol) {
  return std::ranges::any_of(split(condition, "|"), [protocol](std::string_view word) {
    return word.starts_with('!') ? !can_express(protocol, word.substr(1)) : can_express(protocol, word);
  });
}

// A misspelt word would otherwise skip its step in silence.
bool is_known(std::string_view condition) {
  return std::ranges::all_of(split(condition, "|"), [](std::string_view word) {
    if (word.starts_with('!')) word.remove_prefix(1);
    return std::ranges::any_of(protocols, [word](const char* protocol) { return can_express(protocol, word); });
  });
}

std::string with_cells(std::string text, const Cells& columns, const Cells& row) {
  for (std::size_t column = 0; column < columns.size(); ++column) {
    text = replaced(std::move(text), "$" + columns[column], row[column]);
  }
  return text;
}

std::string as_identifier(std::string_view title) {
  std::string name;
  for (const char c : title) {
    if (ascii::is_alphanumeric(c)) {
      name += c;
    } else if (c != '\'' && !name.empty() && !name.ends_with('_')) {
      name += '_';
    }
  }
  return name;
}

class CaseFile {
 public:
  CaseFile(const std::string& path, std::string_view wanted) : wanted_(wanted) {
    Block* block = nullptr;
    for (const Line& line : lines_of(path)) {
      std::string_view rest = line.text;
      const std::string_view word = take_word(rest);
      if (word == "steps") {
        block = &shared_[std::string(rest)];
      } else if (word == "case" || block == nullptr) {
        block = &cases_.emplace_back(Block{.head = {line.number, std::string(rest)}});
      } else if (word == "needs") {
        block->needs = rest;
      } else if (word == "for") {
        block->columns = split(rest, " | ");
      } else if (word == "each") {
        add_rows_from_file(line.number, rest, *block);
      } else if (word == "|") {
        // The space lets the last cell be empty.
        block->rows.push_back(split(std::string(rest) + " ", " | "));
      } else {
        block->steps.push_back(line);
      }
    }
  }

  std::vector<Case> cases() const {
    std::vector<Case> runs;
    for (const Block& block : cases_) {
      if (block.rows.empty()) add_runs(block, {}, block.head.text, runs);
      for (std::size_t row = 0; row < block.rows.size(); ++row) {
        const std::string number = block.head.text.find('$') == std::string::npos ? " " + std::to_string(row + 1) : "";
        add_runs(block, block.rows[row], block.head.text + number, runs);
      }
    }
    return runs;
  }

 private:
  // A file that is missing gives no row, and the case is then refused.
  static void add_rows_from_file(int line, std::string_view words, Block& block) {
    const std::string path(take_word(words));
    const std::string list(words);
    block.columns = {"id", "index"};
    for (const DataCase& element : cases_in(path, list.c_str())) {
      block.rows.push_back({element.data["id"].text(), std::to_string(block.rows.size())});
    }
    block.steps.push_back({line, "read given " + path + " " + list + ".$index"});
  }

  void add_runs(const Block& block, const Cells& row, const std::string& title, std::vector<Case>& runs) const {
    const auto refuse = [&](const char* fault) {
      runs.push_back({.name = "line_" + std::to_string(block.head.number) + "_run_" + std::to_string(runs.size()),
                      .line = block.head.number,
                      .fault = fault});
    };
    if (row.size() != block.columns.size()) return refuse("Each row must have one cell for each column.");
    const Cells needs = block.needs.empty() ? Cells() : split(with_cells(block.needs, block.columns, row), " ");
    if (!std::ranges::all_of(needs, is_known)) return refuse("`needs` has a word that no protocol knows.");
    const std::size_t count_before = runs.size();
    for (const char* protocol : protocols) {
      if (!std::ranges::all_of(needs, [protocol](std::string_view need) { return holds(need, protocol); })) continue;
      Case run{as_identifier(with_cells(title, block.columns, row) + " on " + protocol), protocol, block.head.number};
      if (run.name == wanted_) {
        for (const Line& step : block.steps) add_step(step, block.columns, row, run);
      }
      runs.push_back(std::move(run));
    }
    if (runs.size() == count_before) refuse("No protocol can express this case.");
  }

  void add_step(const Line& step, const Cells& columns, const Cells& row, Case& run) const {
    const std::string text = with_cells(step.text, columns, row);
    std::string_view rest = text;
    const std::string_view verb = take_word(rest);
    if (verb == "if") {
      const std::string_view condition = take_word(rest);
      if (!is_known(condition)) run.fault = "No protocol knows a word in: " + text;
      if (holds(condition, run.protocol)) add_step({step.number, std::string(rest)}, {}, {}, run);
    } else if (verb == "repeat") {
      const std::uint32_t count = parse_json(take_word(rest)).count();
      for (std::uint32_t index = 0; index < count; ++index)
        add_step({step.number, std::string(rest)}, columns, row, run);
    } else if (verb == "do") {
      add_shared_steps(rest, columns, row, run);
    } else if (text != "-") {
      run.steps.push_back({step.number, text});
    }
  }

  // `NAME where size is 10` adds a column for these steps alone.
  void add_shared_steps(std::string_view words, Cells columns, Cells row, Case& run) const {
    const Cells halves = split(words, " where ");
    if (halves.size() > 1) {
      const Cells setting = split(halves.back(), " is ");
      columns.push_back(setting.front());
      row.push_back(setting.back());
    }
    const auto found = shared_.find(halves.front());
    if (found == shared_.end()) return void(run.fault = "No steps are named: " + halves.front());
    for (const Line& inner : found->second.steps) add_step(inner, columns, row, run);
  }

  std::string_view wanted_;
  std::vector<Block> cases_;
  std::map<std::string, Block> shared_;
};

}  // namespace

std::vector<Case> list_cases(const std::string& path) { return CaseFile(path, {}).cases(); }

Case read_case(const std::string& path, std::string_view name) {
  const std::vector<Case> runs = CaseFile(path, name).cases();
  if (std::ranges::count(runs, name, &Case::name) != 1) return {.fault = "Each case needs a title of its own."};
  return *std::ranges::find(runs, name, &Case::name);
}

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find(' '));
  text = trimmed(text.substr(word.size()));
  return word;
}

Json read_clauses(std::string_view text) {
  const std::string whole = with_repeats(std::string(text));
  Json clauses = Json::array();
  Json* clause = &clauses.add(Json::Kind::array);
  for (text = trimmed(whole); !text.empty();) {
    const std::string_view piece = text.substr(0, std::max<std::size_t>(length_of_value(text), 1));
    text = trimmed(text.substr(piece.size()));
    if (piece == ";") {
      clause = &clauses.add(Json::Kind::array);
    } else if (Json value = parse_json(piece, json_depth_ceiling); value.present()) {
      clause->push(std::move(value));
    } else if (piece.find_first_of("\"[{") == std::string_view::npos) {
      clause->push(Json::of_string(piece));
    } else {
      return {};
    }
  }
  return clauses;
}

}  // namespace runglass::test
