# Languages that packages use and that Juiz may not have, so that it can name what it skips. A
# definition in languages/, or in the operator's file, always comes before an entry here.
pascalabc: {platforms: {polygon: [pas.pascalabc]}}
swift: {extensions: [.swift]}
