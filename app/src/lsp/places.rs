//! Converts the protocol's URIs and UTF-16 positions to and from paths, bytes and characters.

use std::path::{Path, PathBuf};

use gen_lsp_types::{Position, Range, Uri};
use shadepad_sketch::files::built_in;
use shaderc_core::Location;

/// A text without a file, such as `untitled:1`, gets a built-in path, so that no file on disk counts as its neighbour.
pub(super) fn path_of(uri: &Uri) -> PathBuf {
    let Some(rest) = uri.0.strip_prefix("file:") else {
        return Path::new(built_in::ROOT).join(&*urlencoding::encode(&uri.0));
    };
    let rest = String::from_utf8_lossy(&urlencoding::decode_binary(rest.as_bytes())).into_owned();
    let local = ["//localhost/", "///"].iter().find_map(|host| rest.strip_prefix(host));
    match local {
        Some(path) if cfg!(windows) => path.into(),
        Some(path) => Path::new("/").join(path),
        None => rest.into(),
    }
}

pub(super) fn uri_of(path: &Path) -> Uri {
    let path = path.to_string_lossy();
    let path = if cfg!(windows) { with_slashes(&path) } else { format!("//{path}") };
    let parts = Vec::from_iter(path.split('/').map(urlencoding::encode));
    format!("file:{}", parts.join("/").replace("%3A", ":")).into()
}

/// A path of Windows as a URI has it: `///C:/a`, or `//server/share/a`.
fn with_slashes(path: &str) -> String {
    let remote = path.strip_prefix(r"\\?\UNC\").or(path.strip_prefix(r"\\").filter(|rest| !rest.starts_with('?')));
    remote.map_or(format!("///{}", path.trim_start_matches(r"\\?\")), |rest| format!("//{rest}")).replace('\\', "/")
}

/// A position past the end of its line is that end.
pub(super) fn byte_at(text: &str, position: Position) -> usize {
    let is_line_end = |&(at, end): &(usize, &str)| end == "\n" || !text[at..].starts_with("\r\n");
    let mut starts =
        std::iter::once(0).chain(text.match_indices(['\n', '\r']).filter(is_line_end).map(|(at, _)| at + 1));
    let Some(start) = starts.nth(position.line as usize) else { return text.len() };
    let mut units = 0;
    let is_before = |character: &char| {
        units += character.len_utf16();
        units <= position.character as usize && !matches!(character, '\n' | '\r')
    };
    start + text[start..].chars().take_while(is_before).map(char::len_utf8).sum::<usize>()
}

/// The range of some bytes of a text.
pub(super) fn range_in(text: &str, bytes: &std::ops::Range<usize>) -> Range {
    let position = |byte: usize| {
        let before = &text[..byte];
        let start = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let line = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        Position { line: line as u32, character: before[start..].encode_utf16().count() as u32 }
    };
    Range { start: position(bytes.start), end: position(bytes.end) }
}

pub(super) fn range_of(place: &Location) -> Range {
    let position = |characters: u32| Position {
        line: place.line.saturating_sub(1),
        character: place.source_line.chars().take(characters as usize).map(|it| it.len_utf16() as u32).sum(),
    };
    let start = place.column.saturating_sub(1);
    Range { start: position(start), end: position(start + place.length) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_windows_path_keeps_its_drive_or_its_server() {
        let paths = [r"C:\a", r"\\?\C:\a", r"\\host\share\a", r"\\?\UNC\host\share\a"];
        assert_eq!(paths.map(super::with_slashes), ["///C:/a", "///C:/a", "//host/share/a", "//host/share/a"]);
    }
}
