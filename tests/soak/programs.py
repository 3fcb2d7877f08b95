"""The problems and sources of the soak test. Every program ends by itself within seconds."""

# By verdict, what a program does with the numbers a and b. It should print their sum.
C = {
    "ACCEPTED": 'printf("%d\\n", a + b);',
    "WRONG_ANSWER": 'printf("%d\\n", a + b + 1);',
    "RUNTIME_ERROR": "abort();",
    "TIME_LIMIT_EXCEEDED": "while (clock() < 5 * CLOCKS_PER_SEC) {}",
    "MEMORY_LIMIT_EXCEEDED": "for (a = 0; a < 100000; ++a) *(volatile char*)malloc(4096) = 1;",
    "COMPILE_ERROR": "missing = 1;",
}
C_FRAME = """#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(void) { int a, b; if (scanf("%d %d", &a, &b) != 2) return 1; BODY return 0; } // MARK
"""
PYTHON = {
    "ACCEPTED": "print(a + b)",
    "WRONG_ANSWER": "print(a + b + 1)",
    "RUNTIME_ERROR": "raise ValueError",
    "TIME_LIMIT_EXCEEDED": "while time.process_time() < 5: pass",
    "MEMORY_LIMIT_EXCEEDED": "x = b'x' * (400 << 20)",
}
PYTHON_FRAME = "import time\na, b = map(int, input().split())\nBODY  # MARK\n"
JAVASCRIPT = {
    "ACCEPTED": "console.log(a + b)",
    "WRONG_ANSWER": "console.log(a + b + 1)",
    "RUNTIME_ERROR": "throw new Error()",
}
JAVASCRIPT_FRAME = """
const [a, b] = require("fs").readFileSync(0, "utf8").split(" ").map(Number); BODY // MARK
"""
JAVA = {
    "ACCEPTED": "System.out.println(a + b);",
    "RUNTIME_ERROR": "throw new IllegalStateException();",
}
JAVA_FRAME = """public class Main { public static void main(String[] unused) {
  var in = new java.util.Scanner(System.in); int a = in.nextInt(), b = in.nextInt(); BODY
} } // MARK
"""

# By id: how often it is drawn, its file, its id in Judge0, its frame and its bodies.
LANGUAGES = {
    "c": (8, "main.c", 50, C_FRAME, C),
    "cpp": (2, "main.cpp", 54, C_FRAME, C),
    "python": (4, "main.py", 71, PYTHON_FRAME, PYTHON),
    "javascript": (1, "main.js", 63, JAVASCRIPT_FRAME, JAVASCRIPT),
    "java": (1, "Main.java", 62, JAVA_FRAME, JAVA),
}


class Program:
    """One drawn at random. A fifth have never been compiled."""

    def __init__(self, random, languages):
        (language,) = random.choices(languages, [LANGUAGES[each][0] for each in languages])
        _, name, self.judge0_id, frame, bodies = LANGUAGES[language]
        self.verdict = random.choice(["ACCEPTED", *bodies])
        mark = random.getrandbits(64) if random.random() < 0.2 else 0
        self.text = frame.replace("BODY", bodies[self.verdict]).replace("MARK", str(mark))
        self.source = {"files": [{"name": name.encode(), "content": self.text.encode()}]}
        self.limits = {
            "time_seconds": 0.1 if self.verdict == "TIME_LIMIT_EXCEEDED" else 10,
            "memory_bytes": (32 if self.verdict == "MEMORY_LIMIT_EXCEEDED" else 256) << 20,
        }


SUM = {f"{a}.in": f"{a} 7\n" for a in range(3)} | {f"{a}.ans": f"{a + 7}\n" for a in range(3)}

# The same sums, asked by an interactor.
DIALOGUE = {f"data/secret/{name}": text for name, text in SUM.items()} | {
    "problem.yaml": "name: Dialogue\nvalidation: custom interactive\n",
    ".timelimit": "10\n",
    "output_validators/ask/ask.c": r"""#include <stdio.h>
int main(int count, char** words) {
  int a, b, reply;
  if (count < 2 || fscanf(fopen(words[1], "r"), "%d %d", &a, &b) != 2) return 1;
  printf("%d %d\n", a, b);
  fflush(stdout);
  return scanf("%d", &reply) == 1 && reply == a + b ? 42 : 43;
}
""",
    "submissions/accepted/right.c": C_FRAME.replace("BODY", C["ACCEPTED"]),
    "submissions/wrong_answer/wrong.c": C_FRAME.replace("BODY", C["WRONG_ANSWER"]),
}

# It is wrong for every input of the problem bits.
WRONG_BITS = '#include <stdio.h>\nint main(void) { puts("-1"); }\n'


def bits(n, k):
    """The answer of the problem bits."""
    by_last_run = [1] + [0] * (k - 1)
    for _ in range(n):
        by_last_run = [sum(by_last_run), *by_last_run[:-1]]
    return sum(by_last_run) % 1_000_000_007
