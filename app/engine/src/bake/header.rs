//! The comment that opens a baked shader: the author's own, the licence notices of included files, and the channels.

use shadepad_sketch::error::printable;

use super::comments::{notices, opening_comments};
use super::sources::Sources;

pub(super) fn write(Sources { own, included, .. }: &Sources, instructions: impl IntoIterator<Item = String>) -> String {
    let notices = included.iter().flat_map(notices);
    let mut paragraphs = Vec::new();
    for comment in own.iter().flat_map(opening_comments).chain(notices) {
        if !comment.is_empty() && !paragraphs.contains(&comment) {
            paragraphs.push(comment);
        }
    }
    paragraphs.push(Vec::from_iter(["Baked by shadepad.".into()].into_iter().chain(instructions)).join("\n"));
    // A backslash at the end of a line would pull the next one into the comment.
    let line = |text: &str| format!("// {text}").trim_end_matches([' ', '\\']).to_owned() + "\n";
    printable(&paragraphs.join("\n\n")).lines().map(line).collect()
}
