# Writes the `swift` blocks of a page as Swift files in `folder`. A block that imports MLXLMCommon is
# a file of its own. Any other becomes a closure in the array `snippets`.
BEGIN {
  all = folder "/Snippets.swift"
  print "import Foundation\nimport Tokload\n" >all
  print "@MainActor let snippets: [@MainActor () throws -> Void] = [" >all
}
/^```swift$/ { inside = 1; code = "#sourceLocation(file: \"" FILENAME "\", line: " NR + 1 ")\n"; next }
inside && /^```$/ {
  inside = 0
  if (code ~ /import MLXLMCommon/) {
    print code >(folder "/Snippet" NR ".swift")
  } else {
    gsub(/import Tokload/, "", code)
    print "{\n" code "},">all
  }
}
inside { code = code $0 "\n" }
END { print "]" >all }
