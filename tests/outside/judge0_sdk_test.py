"""Judge0's own Python SDK against our door.

Every call names the client and a language. Without them the SDK would turn to a public service.
"""

import unittest

import judge0
from judge0 import File, Filesystem, Status, Submission
from server import Server

# Each doubles a number.
PROGRAMS = {
    (46,): "read -r n; echo $((2 * n))",
    (48, 49, 50, 75, 103, 104, 110): """#include <stdio.h>
        int main() { int n; scanf("%d", &n); printf("%d", 2 * n); }""",
    (52, 53, 54, 76, 105): """#include <iostream>
        int main() { int n; std::cin >> n; std::cout << 2 * n; }""",
    (62, 91): """public class Main { public static void main(String[] a) {
        System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }""",
    (63, 93, 97, 102): "console.log(2 * require('fs').readFileSync(0, 'utf8'))",
    (71, 92, 100, 109, 113): "print(2 * int(input()))",
    (73, 108): """fn main() { let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        println!("{}", 2 * line.trim().parse::<i32>().unwrap()); }""",
    (60, 95, 106, 107): """package main; import "fmt"
        func main() { var n int; fmt.Scan(&n); fmt.Print(2 * n) }""",
    (64,): "print(2 * io.read('n'))",
    (68, 98): "<?php echo 2 * (int) fgets(STDIN);",
    (72,): "puts 2 * gets.to_i",
    (85,): "print 2 * <STDIN>",
    (67,): "var n: longint; begin read(n); writeln(2 * n) end.",
}
SOURCES = {language: source for ids, source in PROGRAMS.items() for language in ids}


class Sdk(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        server = Server(cls.addClassCleanup)
        token = server.token("site", "submitter")
        server.start("--http", "127.0.0.1:0")
        cls.client = judge0.Client("http://" + server.address("API"), {"X-Auth-Token": token})

    def test_every_mapped_language_is_offered(self):
        # The machine may have more toolchains than the tests need.
        self.assertLessEqual(SOURCES.keys(), {language.id for language in self.client.languages})
        for language in SOURCES:
            self.assertRegex(self.client.get_language(language).name, r"\(.*\d+\.\d+.*\)$")

    def test_single_runs(self):
        for language, source in SOURCES.items():
            with self.subTest(language):
                ran = judge0.run(
                    client=self.client, language=language, source_code=source, stdin="21"
                )
                self.assertEqual((ran.status, ran.stdout.strip()), (Status.ACCEPTED, "42"))

    def test_a_batch_of_all_languages_twice_over(self):
        wanted = [
            Submission(language=language, source_code=source, stdin=str(n), expected_output="2")
            for n in (1, 2)
            for language, source in SOURCES.items()
        ]
        ran = judge0.run(client=self.client, submissions=wanted)
        expected = [Status.ACCEPTED] * len(SOURCES) + [Status.WRONG_ANSWER] * len(SOURCES)
        self.assertEqual([each.status for each in ran], expected)

    def test_test_cases(self):
        for language, source in SOURCES.items():
            with self.subTest(language):
                ran = judge0.run(
                    client=self.client,
                    language=language,
                    source_code=source,
                    test_cases=[("1", "2"), ("2", "5"), ("3", "6\n")],
                )
                self.assertEqual([each.status for each in ran], [3, 4, 3])

    def test_an_alias_with_additional_files(self):
        ran = judge0.run(
            client=self.client,
            language=judge0.PYTHON,
            source_code="import helper; print(helper.NAME, open('data/a.txt').read())",
            additional_files=Filesystem(
                content=[
                    File(name="helper.py", content="NAME = 'olá'"),
                    File(name="data/a.txt", content="mundo"),
                ]
            ),
        )
        self.assertEqual(ran.stdout, "olá mundo\n")


if __name__ == "__main__":
    unittest.main()
