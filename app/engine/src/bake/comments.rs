//! The comments that open a source file, and which of them are licence notices or credits.

use shadepad_sketch::dialect::usage::Node;

/// A comment with one of these, in any letter case, is a licence notice or a credit.
const NOTICE_WORDS: [&str; 16] = [
    "licen",
    "copyright",
    "©",
    "(c)",
    "rights reserved",
    "public domain",
    "creative commons",
    "cc0",
    "cc by",
    "permission",
    "warrant",
    "redistribut",
    "author",
    "contributor",
    "created by",
    "coded by",
];

/// The opening comments that are licence notices or credits.
pub(super) fn notices(node: &Node) -> impl Iterator<Item = String> {
    opening_comments(node).into_iter().filter(|comment| is_notice(comment))
}

fn is_notice(comment: &str) -> bool {
    let comment = comment.to_lowercase();
    NOTICE_WORDS.iter().any(|word| comment.contains(word))
}

/// Each block comment and each run of line comments, without their marks.
pub(super) fn opening_comments(node: &Node) -> Vec<String> {
    let text = &node.source.text;
    let mut blocks: Vec<std::ops::Range<usize>> = Vec::new();
    for comment in node.opening_comments() {
        let continues = |last: &std::ops::Range<usize>| {
            let gap = text[last.end..comment.start].trim_matches([' ', '\t']);
            matches!(gap, "\n" | "\r\n" | "\r") && [last, comment].iter().all(|it| text[it.start..].starts_with("//"))
        };
        match blocks.last_mut() {
            Some(last) if continues(last) => last.end = comment.end,
            _ => blocks.push(comment.clone()),
        }
    }
    let without_marks = |block: &str| {
        let block = block.replace("\r\n", "\n");
        let lines = block.split(['\n', '\r']).map(|line| line.trim().trim_end_matches("*/"));
        Vec::from_iter(lines.map(|line| line.trim_start_matches(['/', '*']).trim())).join("\n").trim().to_owned()
    };
    blocks.into_iter().map(|block| without_marks(&text[block])).collect()
}
