//! Describes how the texts of a sketch have changed.

use super::recognition::is_json;
use super::shadertoy;
use crate::files::Texts;

/// The place and the text of the first line that differs. In Shadertoy's JSON, that is a line of a tab's code.
pub fn first_change(old: &Texts, new: &Texts) -> String {
    let changed = new.iter().find(|(path, text)| old.get(*path) != Some(text));
    let Some((path, text)) = changed else { return "Fewer files".into() };
    let (file, before) = (path.file_name().unwrap_or_default().display(), old.get(path).map_or("", |text| text));
    if !is_json(text) {
        return format!("{file}:{}", changed_line(before, text));
    }
    let [old_tabs, new_tabs] = [before, text].map(|json| shadertoy::tabs(json, None).unwrap_or_default());
    let code_before = |name: &str| old_tabs.iter().find(|(tab, _)| tab.name == name).map_or("", |(tab, _)| &tab.text);
    match new_tabs.iter().find(|(tab, _)| code_before(&tab.name) != tab.text) {
        Some((tab, _)) => {
            let title = tab.name.rsplit(['#', '/']).next().unwrap_or_default();
            format!("{title}:{}", changed_line(code_before(&tab.name), &tab.text))
        }
        None => format!("{file}, outside the code"),
    }
}

fn changed_line(before: &str, text: &str) -> String {
    let same = before.lines().zip(text.lines()).take_while(|(old, new)| old == new).count();
    let line: String = text.lines().nth(same).unwrap_or_default().trim().chars().take(200).collect();
    format!("{}  {line}", same + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_described_by_its_first_line() {
        let texts = |text: &str| Texts::from([("a.glsl".into(), "same".into()), ("x/b.frag".into(), text.into())]);
        assert_eq!(first_change(&texts("a\r\nb\r\nc"), &texts("a\n  é\nd")), "b.frag:2  é");
        let json = |code: &str| {
            let pass =
                format!(r#"{{"name": "Image", "type": "image", "inputs": [], "outputs": [], "code": "{code}"}}"#);
            Texts::from([("a.json".into(), format!(r#"{{"Shader": {{"renderpass": [{pass}]}}}}"#).into())])
        };
        assert_eq!(first_change(&json(r"a\nb = 1.;"), &json(r"a\n\tb = 2.;")), "Image:2  b = 2.;");
    }
}
