# awk -v version=V -f fill.awk HELP TEMPLATE: prints the template, with each line such as @Options:@
# replaced by that section of the help. There, two spaces or a new line part a term from its text.
function escaped(text) {
    gsub(/-/, "\\-", text)
    return "\\&" text
}

FNR == NR && /^[^ ]/ {
    section = "@" $0 "@"
}

FNR == NR && /^ / {
    is_term = /^  [^ ]/
    sub(/^ +/, "")
    if (is_term) {
        split($0, columns, /  +/)
        entries[section] = entries[section] ".TP\n.B " escaped(columns[1]) "\n"
        $0 = columns[2]
    }
    entries[section] = entries[section] ($0 == "" ? "" : escaped($0) "\n")
}

FNR != NR {
    sub(/@VERSION@/, version)
    printf "%s", ($0 in entries) ? entries[$0] : $0 "\n"
}
