//! The comment at the top: the authors' own, which often hold a licence, and what the channels need.

use shaderc_core::{Highlighter, TokenClass};

use super::Channels;
use crate::files::Files;
use crate::plan::{Step, is_users};

pub(super) fn write(step: &Step, files: &Files, channels: &Channels) -> String {
    let own = step.pass.sources().filter(|source| is_users(&source.name)).map(|source| source.text.as_str());
    let mut paragraphs = Vec::new();
    for comment in own.chain(files.texts.values().map(|text| &**text)).map(opening_comment) {
        if !paragraphs.contains(&comment) {
            paragraphs.push(comment);
        }
    }
    paragraphs.push(["Baked by shadepad.".into()].into_iter().chain(channels.instructions()).collect());
    paragraphs.retain(|lines| !lines.is_empty());
    // A backslash at the end of a line would pull the next one into the comment.
    let line = |text: &String| format!("// {text}").trim_end_matches([' ', '\\']).to_owned() + "\n";
    paragraphs.join(&String::new()).iter().map(line).collect()
}

/// The lines of the comments before any code, without their marks.
fn opening_comment(text: &str) -> Vec<String> {
    let mut highlighter = Highlighter::default();
    let lines = text.lines().filter(|line| !line.trim_start().starts_with("#version"));
    let comments =
        lines.take_while(|line| highlighter.line(line).iter().all(|(_, class)| *class == TokenClass::Comment));
    let bare = |line: &str| line.trim().trim_start_matches(['/', '*']).trim_end_matches("*/").trim().replace('\r', " ");
    let mut lines: Vec<String> = comments.map(bare).skip_while(String::is_empty).collect();
    lines.truncate(lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1));
    lines
}
