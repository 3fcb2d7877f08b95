visualbasic:
  like: fsharp
  name: Visual Basic
  rank: 300
  extensions: [.vb]
  platforms:
    dmoj: [MONOVB]
    judge0: {ids: [84], name: "Visual Basic.Net (.NET {version})", file: Main.vb}
  flags: [-optimize+, -optioninfer+,
          "-imports:Microsoft.VisualBasic,System,System.Collections.Generic,System.Linq"]
  compile: [/bin/sh, "{support}/dotnet.sh", "{tool}", visualbasic, "{sources}", "{flags}"]
  self_test: |
    Module Sum
      Sub Main()
        Console.Write(Console.ReadLine().Split().Sum(Function(word) CInt(word)))
      End Sub
    End Module
