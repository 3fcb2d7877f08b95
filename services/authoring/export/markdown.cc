#include "services/authoring/export/markdown.h"

#include <algorithm>
#include <map>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/base/text.h"

namespace juiz::exporting {
namespace {

using View = absl::string_view;

// TeX's own marks, and the signs of mathematics that pdflatex does not read in text.
const std::map<std::string, std::string>& TexSigns() {
  static const auto* const signs = [] {
    auto* all = new std::map<std::string, std::string>{{"\\", "\\textbackslash{}"},
                                                       {"~", "\\textasciitilde{}"},
                                                       {"^", "\\textasciicircum{}"},
                                                       {"<", "\\textless{}"},
                                                       {">", "\\textgreater{}"},
                                                       {"|", "\\textbar{}"},
                                                       {"--", "-{}-"}};
    for (const char mark : View("{}$&#_%")) (*all)[{mark}] = {'\\', mark};
    for (const View entry : absl::StrSplit(
             R"(≤\le ≥\ge ≠\ne ≈\approx ≡\equiv −- ×\times ·\cdot ⋅\cdot ±\pm →\to ←\gets ∈\in )"
             R"(∞\infty π\pi ∑\sum √\surd ⊕\oplus ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil )"
             R"(⁰^{0} ¹^{1} ²^{2} ³^{3} ⁴^{4} ⁵^{5} ⁶^{6} ⁷^{7} ⁸^{8} ⁹^{9} ⁻^{-} ⁿ^{n} )"
             R"(₀_{0} ₁_{1} ₂_{2} ₃_{3} ₄_{4} ₅_{5} ₆_{6} ₇_{7} ₈_{8} ₉_{9} ᵢ_{i} ⱼ_{j} ₙ_{n})",
             ' ')) {
      const size_t end = entry.find_first_of("\\-^_");
      (*all)[std::string(entry.substr(0, end))] =
          absl::StrCat("\\ensuremath{", entry.substr(end), "}");
    }
    return all;
  }();
  return *signs;
}

// Where `mark` next stands with no backslash or space before it.
size_t FindClosing(View text, View mark, size_t from) {
  for (size_t at = text.find(mark, from); at != View::npos; at = text.find(mark, at + 1)) {
    if (text[at - 1] != '\\' && !absl::ascii_isspace(text[at - 1])) return at;
  }
  return View::npos;
}

std::string InlineTex(View text);

// Converts the markup at the start of `text`, and gives its length. That is zero if there is none.
size_t ReadMarkup(View text, bool follows_word, std::string& tex) {
  const auto between = [&](size_t start, size_t end) { return text.substr(start, end - start); };
  const size_t run = std::min(text.find_first_not_of(text[0]), text.size());
  if (text[0] == '\\' && text.size() > 1 && absl::ascii_ispunct(text[1])) {
    tex = TexText(text.substr(1, 1));
    return 2;
  }
  for (const View name : {"nextsample", "remainingsamples"}) {
    if (text[0] != '{' || !absl::StartsWith(text, absl::StrCat("{{", name, "}}"))) continue;
    tex = absl::StrCat("\\", name, "{}");
    return name.size() + 4;
  }
  if (text[0] == '`' || absl::StartsWith(text, "$$")) {
    const size_t end = text.find(text.substr(0, run), run);
    if (end == View::npos) return 0;
    tex = text[0] == '`' ? absl::StrCat("\\texttt{", TexText(between(run, end)), "}")
                         : absl::StrCat("\\[", between(run, end), "\\]");
    return end + run;
  }
  if (text[0] == '[' || absl::StartsWith(text, "![")) {
    const size_t middle = text.find(']');
    if (middle == View::npos || !absl::StartsWith(text.substr(middle), "](")) return 0;
    const size_t end = text.find(')', middle);
    if (end == View::npos) return 0;
    const View target = between(middle + 2, std::min(end, text.find(' ', middle)));
    tex = text[0] == '!'
              ? absl::StrCat("\\begin{center}\\includegraphics[width=0.6\\textwidth]{", target,
                             "}\\end{center}")
              : absl::StrCat("\\href{", absl::StrReplaceAll(target, {{"%", "\\%"}, {"#", "\\#"}}),
                             "}{", InlineTex(between(1, middle)), "}");
    return end + 1;
  }
  const bool opens = text[0] == '$' || text[0] == '*' || (text[0] == '_' && !follows_word);
  if (!opens || run > 3 || run == text.size() || absl::ascii_isspace(text[run])) return 0;
  const size_t end = FindClosing(text, text.substr(0, run), run);
  if (end == View::npos) return 0;
  if (text[0] == '$') {
    tex = std::string(text.substr(0, end + 1));
  } else {
    tex = InlineTex(between(run, end));
    if (run != 2) tex = absl::StrCat("\\emph{", tex, "}");
    if (run != 1) tex = absl::StrCat("\\textbf{", tex, "}");
  }
  return end + run;
}

std::string InlineTex(View text) {
  std::string tex;
  size_t copied = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (!absl::StrContains("\\{`$[!*_", text[at])) continue;
    std::string markup;
    const size_t size =
        ReadMarkup(text.substr(at), at > 0 && absl::ascii_isalnum(text[at - 1]), markup);
    if (size == 0) continue;
    absl::StrAppend(&tex, TexText(text.substr(copied, at - copied)), markup);
    copied = at + size;
    at = copied - 1;
  }
  return tex + TexText(text.substr(copied));
}

size_t IndentOf(View line) { return line.size() - absl::StripLeadingAsciiWhitespace(line).size(); }

// The length of the mark that starts an item of a list, with the space after it, or zero.
size_t ItemMarkSize(View text) {
  if (absl::StartsWith(text, "- ") || absl::StartsWith(text, "* ") || absl::StartsWith(text, "+ "))
    return 2;
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const View rest = text.substr(digits);
  return digits > 0 && (absl::StartsWith(rest, ". ") || absl::StartsWith(rest, ") ")) ? digits + 2
                                                                                      : 0;
}

bool IsMadeOf(View text, View marks) {
  return !text.empty() && text.find_first_not_of(marks) == View::npos;
}

// A bar in mathematics or in code does not end a cell.
std::vector<std::string> CellsOf(View row) {
  row = absl::StripPrefix(absl::StripAsciiWhitespace(row), "|");
  std::vector<std::string> cells;
  for (size_t at = 0, start = 0; at <= row.size() && start < row.size(); ++at) {
    if (at == row.size() || row[at] == '|') {
      cells.push_back(InlineTex(absl::StripAsciiWhitespace(row.substr(start, at - start))));
      start = at + 1;
    } else if (std::string markup; absl::StrContains("\\$`", row[at])) {
      at += std::max<size_t>(ReadMarkup(row.substr(at), false, markup), 1) - 1;
    }
  }
  return cells;
}

class MarkdownBlocks {
 public:
  explicit MarkdownBlocks(View markdown)
      : lines_(absl::StrSplit(absl::StripPrefix(markdown, kByteOrderMark), '\n')) {
    for (View& line : lines_) line = absl::StripTrailingAsciiWhitespace(line);
  }

  std::string ToTex() {
    while (next_ < lines_.size()) ReadBlock();
    EndLists(0);
    return tex_;
  }

 private:
  struct List {
    size_t indent;
    const char* environment;
  };

  View Ahead(size_t lines = 0) const {
    return next_ + lines < lines_.size() ? absl::StripAsciiWhitespace(lines_[next_ + lines]) : "";
  }
  bool AtFence() const {
    return absl::StartsWith(Ahead(), "```") || absl::StartsWith(Ahead(), "~~~");
  }
  bool AtRule() const { return Ahead().size() >= 3 && IsMadeOf(Ahead(), "-*_ "); }
  bool AtTable() const { return absl::StrContains(Ahead(1), '|') && IsMadeOf(Ahead(1), "|-: "); }
  bool AtHeading() const {
    return absl::StartsWith(Ahead(), "#") && IsMadeOf(Ahead().substr(0, Ahead().find(' ')), "#");
  }

  // Ends those whose items are indented by at least so much.
  void EndLists(size_t indent) {
    for (; !lists_.empty() && lists_.back().indent >= indent; lists_.pop_back()) {
      absl::StrAppend(&tex_, "\\end{", lists_.back().environment, "}\n\n");
    }
  }

  void ReadBlock() {
    const View text = Ahead();
    if (text.empty()) return void(++next_);
    const size_t indent = IndentOf(lines_[next_]);
    const bool is_code = lists_.empty() && (indent >= 4 || absl::StartsWith(lines_[next_], "\t"));
    if (const size_t mark = ItemMarkSize(text); mark > 0 && !is_code && !AtRule()) {
      EndLists(indent + 1);
      if (lists_.empty() || lists_.back().indent < indent) {
        lists_.push_back({indent, absl::ascii_isdigit(text[0]) ? "enumerate" : "itemize"});
        absl::StrAppend(&tex_, "\\begin{", lists_.back().environment, "}\n");
      }
      // The braces keep a bracket from being read as the item's label.
      return absl::StrAppend(&tex_, "\\item{} ", ReadParagraph(mark), "\n");
    }
    EndLists(indent);
    if (is_code || AtFence()) {
      ReadCode(/*is_fenced=*/!is_code);
    } else if (AtTable()) {
      ReadTable();
    } else if (AtRule()) {
      tex_ += "\\bigskip\n";
      ++next_;
    } else if (AtHeading()) {
      absl::StrAppend(&tex_, absl::StartsWith(text, "###") ? "\\subsection*{" : "\\section*{",
                      InlineTex(text.substr(std::min(text.find_first_not_of("# "), text.size()))),
                      "}\n");
      ++next_;
    } else if (IsMadeOf(Ahead(1), "=") || IsMadeOf(Ahead(1), "-")) {
      absl::StrAppend(&tex_, "\\section*{", InlineTex(text), "}\n");
      next_ += 2;
    } else if (absl::StartsWith(text, ">")) {
      std::string quoted;
      for (; absl::StartsWith(Ahead(), ">"); ++next_)
        absl::StrAppend(&quoted, Ahead().substr(1), "\n");
      absl::StrAppend(&tex_, "\\begin{quote}\n", InlineTex(quoted), "\\end{quote}\n");
    } else {
      absl::StrAppend(&tex_, ReadParagraph(0), "\n");
    }
    tex_ += "\n";
  }

  std::string ReadParagraph(size_t skipped) {
    std::string text(Ahead().substr(skipped));
    for (++next_; !Ahead().empty() && !AtFence() && !AtHeading() && !AtTable(); ++next_) {
      // A sentence may go on with a number, so only 1 starts a list within a paragraph.
      const size_t mark = ItemMarkSize(Ahead());
      if (mark > 0 && (!lists_.empty() || mark == 2 || absl::StartsWith(Ahead(), "1. "))) break;
      absl::StrAppend(&text, "\n", Ahead());
    }
    return InlineTex(text);
  }

  void ReadCode(bool is_fenced) {
    const size_t indent = IndentOf(lines_[next_]);
    const View fence = Ahead().substr(0, 3);
    std::string code;
    for (next_ += is_fenced ? 1 : 0; next_ < lines_.size(); ++next_) {
      const View line = lines_[next_];
      if (is_fenced ? absl::StartsWith(Ahead(), fence) : !line.empty() && IndentOf(line) == 0)
        break;
      absl::StrAppend(&code, line.substr(std::min(indent, IndentOf(line))), "\n");
    }
    if (is_fenced) ++next_;
    absl::StrAppend(&tex_, "\\begin{verbatim}\n", absl::StripTrailingAsciiWhitespace(code),
                    "\n\\end{verbatim}\n");
  }

  void ReadTable() {
    std::string columns;
    for (const View line : absl::StrSplit(Ahead(1), '|', absl::SkipWhitespace())) {
      const View rule = absl::StripAsciiWhitespace(line);
      columns += !absl::EndsWith(rule, ":") ? 'l' : absl::StartsWith(rule, ":") ? 'c' : 'r';
    }
    const auto add_row = [&] {
      std::vector<std::string> cells = CellsOf(Ahead());
      cells.resize(columns.size());
      absl::StrAppend(&tex_, "{}", absl::StrJoin(cells, " & "), " \\\\\n");
    };
    absl::StrAppend(&tex_, "\\begin{center}\n\\begin{tabular}{", columns, "}\n");
    add_row();
    tex_ += "\\hline\n";
    for (next_ += 2; absl::StrContains(Ahead(), '|'); ++next_) add_row();
    tex_ += "\\end{tabular}\n\\end{center}\n";
  }

  std::vector<View> lines_;
  size_t next_ = 0;
  std::vector<List> lists_;
  std::string tex_;
};

}  // namespace

std::string TexText(absl::string_view text) { return absl::StrReplaceAll(text, TexSigns()); }

std::string MarkdownToTex(absl::string_view markdown) { return MarkdownBlocks(markdown).ToTex(); }

}  // namespace juiz::exporting
