"""The problems and sources of the soak test. Only the runaways need a sandbox to end them."""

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


def source(text, name="main.c"):
    return {"files": [{"name": name.encode(), "content": text.encode()}]}


class Program:
    """One drawn at random. A fifth have never been compiled."""

    def __init__(self, random, languages):
        (language,) = random.choices(languages, [LANGUAGES[each][0] for each in languages])
        _, name, self.judge0_id, frame, bodies = LANGUAGES[language]
        self.verdict = random.choice(["ACCEPTED", *bodies])
        mark = random.getrandbits(64) if random.random() < 0.2 else 0
        self.text = frame.replace("BODY", bodies[self.verdict]).replace("MARK", str(mark))
        self.source = source(self.text, name)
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


def known(random):
    """A request for a submission, and its verdict. Most are quick, and were compiled before."""
    a, b = random.getrandbits(24), random.getrandbits(24)
    own_test = {"input": b"%d %d\n" % (a, b), "answer": b"%d\n" % (a + b)}
    if random.random() < 0.01:
        program = Program(random, ["c", "python"])
        own_test["limits"] = program.limits
        return {"source": program.source, "own_test": own_test}, program.verdict
    verdict = random.choice(["ACCEPTED", "ACCEPTED", "WRONG_ANSWER", "RUNTIME_ERROR"])
    request = {"source": source(C_FRAME.replace("BODY", C[verdict]))}
    (tests,) = random.choices(
        [{"own_test": own_test}, {"problem": "sum"}, {"problem": "dialogue"}], [70, 27, 3]
    )
    return request | tests, verdict


RUNAWAYS = {
    # It forks without end. Should the sandbox ever fail to refuse, it stops at 300 processes.
    "forks": """#include <sys/mman.h>
#include <unistd.h>
int main(void) {
  _Atomic int* made = mmap(0, 4, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  for (;;) if (++*made > 300 || fork() < 0) --*made;
}
""",
    "threads": """#include <pthread.h>
void* spin(void* unused) { for (;;) {} }
int main(void) {
  pthread_t thread;
  for (int i = 0; i < 60; ++i) pthread_create(&thread, 0, spin, 0);
  spin(0);
}
""",
}


def runaway(name):
    return {"source": source(RUNAWAYS[name]), "own_test": {"limits": {"time_seconds": 0.5}}}


SLEEPER = {
    "source": source("#include <unistd.h>\nint main(void) { usleep(900000); }\n"),
    "own_test": {"runs": 20},
}

ECHO = {
    "problem.yaml": "name: Echo\nvalidation: custom interactive\n",
    ".timelimit": "1\n",
    "data/secret/1.in": "\n",
    "data/secret/1.ans": "\n",
    "output_validators/ask/ask.c": r"""#include <stdio.h>
int main(void) {
  for (int i = 20000, reply; i >= 0; --i) {
    printf("%d\n", i);
    fflush(stdout);
    if (scanf("%d", &reply) != 1 || reply != i) return 43;
  }
  return 42;
}
""",
}
ECHOER = r"""#include <stdio.h>
int main(void) { for (int n = 1; n && scanf("%d", &n) == 1; fflush(stdout)) printf("%d\n", n); }
"""
MANY_EXCHANGES = {"source": source(ECHOER), "problem": "echo"}, "ACCEPTED"

LINES = {"1.in": "\n", "1.ans": f"{'x' * 99}\n" * 300_000}
PRINTER = (
    f'#include <stdio.h>\nint main(void) {{ for (int i = 0; i < 300000; ++i) puts("{"x" * 99}"); }}'
)
LARGE_OUTPUT = {"source": source(PRINTER), "problem": "lines"}, "ACCEPTED"

PROBLEMS = {"sum": SUM, "dialogue": DIALOGUE, "echo": ECHO, "lines": LINES}

# It is wrong for every input of the problem bits.
WRONG_BITS = '#include <stdio.h>\nint main(void) { puts("-1"); }\n'


def bits(n, k):
    """The answer of the problem bits."""
    by_last_run = [1] + [0] * (k - 1)
    for _ in range(n):
        by_last_run = [sum(by_last_run), *by_last_run[:-1]]
    return sum(by_last_run) % 1_000_000_007
