"""The code blocks of Markdown pages."""

import re
import subprocess


def blocks(pages, language):
    for page in pages:
        text = page.read_text()
        for match in re.finditer(rf"^```{language}\n(.*?)^```", text, re.M | re.S):
            yield page, text.count("\n", 0, match.start(1)) + 1, match[1]


def as_one_program(pages, ambient):
    """`ambient` declares what a snippet may use without introducing it."""
    includes, snippets = [], []
    for number, (page, line, code) in enumerate(blocks(pages, "cpp")):
        includes += re.findall(r"^#include .*\n", code, re.M)
        code = re.sub(r"^#include .*", "", code, flags=re.M)
        whole = re.search(r'^(struct |int main|extern "C")', code, re.M)
        start = f"namespace n{number} {{" if whole else f"void f{number}(FakeSa& sa) {{{{"
        snippets.append(f'{start}\n#line {line} "{page}"\n{code}{"}" if whole else "}}"}\n')
    return "".join([*includes, ambient, *snippets])


def check_syntax(compiler, root, program):
    return subprocess.run([*compiler, "-std=c++20", f"-I{root}/include", f"-I{root}/adapters",
                           "-fsyntax-only", "-xc++", "-"],
                          input=program, text=True, capture_output=True)
