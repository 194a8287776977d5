//! Within a crate, modules depend on each other one way only, in the order of the tables that describe them. Between
//! crates, Cargo sees to that.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::in_repository;

fn names_in(folder: &Path) -> impl Iterator<Item = String> {
    folder.read_dir().expect("a folder").map(|entry| entry.expect("an entry").file_name().display().to_string())
}

fn is_code(name: &str) -> bool {
    !name.starts_with("tests") && !name.starts_with("no_") && (name.ends_with(".rs") || !name.contains('.'))
}

/// A module's source text, without its comments and its tests, which may name anything.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return names_in(path).filter(|name| is_code(name)).map(|name| code(&path.join(name))).collect();
    }
    let text = fs::read_to_string(path).expect("source text");
    let lines = text.split("#[cfg(test)]\nmod tests {").take(1).flat_map(str::lines);
    lines.filter(|line| !line.trim_start().starts_with("//")).collect()
}

/// The modules in `PARENT::a::b` and `PARENT::{a, b}`.
fn used_by<'a>(code: &'a str, parent: &str) -> BTreeSet<&'a str> {
    let paths = code.split(parent).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').take(1).flat_map(|list| list.split(',')).collect(),
        None => vec![rest],
    });
    paths.filter_map(|path| path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next()).collect()
}

/// The names in the first column of the table under this heading.
fn listed<'a>(page: &'a str, heading: &str) -> Vec<&'a str> {
    let lines = page.lines().skip_while(|line| *line != heading).skip(1).take_while(|line| !line.starts_with('#'));
    let cells = lines.filter_map(|line| line.strip_prefix("| ")?.split('|').next());
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect()
}

fn assert_in_order(folder: &str, (page, heading): (&str, &str)) {
    let (folder, page) = (in_repository(folder), fs::read_to_string(in_repository(page)).expect("the page"));
    let listed = listed(&page, heading);
    let is_module = |name: &String| is_code(name) && !["lib.rs", "main.rs", "mod.rs"].contains(&name.as_str());
    let modules = Vec::from_iter(names_in(&folder).filter(is_module));
    assert_eq!(modules.len(), listed.len(), "{modules:?} are not {listed:?}");
    for name in modules {
        let rank = listed.iter().position(|&it| it == name.trim_end_matches(".rs")).expect("every module is listed");
        let path = folder.join(&name);
        let (all, top) = (code(&path), code(&if path.is_dir() { path.join("mod.rs") } else { path }));
        let used = used_by(&all, "crate::").into_iter().chain(used_by(&top, "super::"));
        let later = Vec::from_iter(used.filter(|used| listed[rank + 1..].contains(used)));
        assert!(later.is_empty(), "{name} uses {later:?}");
    }
}

#[test]
fn the_modules_of_each_crate_use_only_those_before_them() {
    for (name, heading) in [("sketch", "## The sketch crate"), ("engine", "## The engine"), ("studio", "## The studio")]
    {
        assert_in_order(&format!("app/{name}/src"), ("docs/contributing/architecture.md", heading));
    }
}

#[test]
fn the_compilers_modules_use_only_those_before_them() {
    assert_in_order("shaderc-core/src", ("docs/contributing/compiler.md", "## Stages"));
}
