//! A manifest's text as a document that can be edited with its comments and its layout kept.

use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, RawString, Table, TableLike, Value};

use crate::error::{Error, Result};

pub(super) struct ManifestDocument {
    document: DocumentMut,
    has_crlf: bool,
}

impl ManifestDocument {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let document = text.replace("\r\n", "\n").parse().map_err(|error| Error::new(format!("{error}")))?;
        Ok(Self { document, has_crlf: text.contains("\r\n") })
    }

    pub(super) fn text(&self) -> String {
        let text = self.document.to_string();
        if self.has_crlf { text.replace('\n', "\r\n") } else { text }
    }

    pub(super) fn top_level(&mut self) -> &mut Table {
        self.document.as_table_mut()
    }

    /// The passes may be written as `[[pass]]` tables, or as an array of inline tables.
    pub(super) fn passes(&mut self) -> Vec<&mut dyn TableLike> {
        match self.document.get_mut("pass") {
            Some(Item::ArrayOfTables(tables)) => tables.iter_mut().map(|table| table as _).collect(),
            Some(Item::Value(Value::Array(array))) => {
                array.iter_mut().filter_map(Value::as_inline_table_mut).map(|table| table as _).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Calls `visit` with the sketch's table of textures, and with each pass's.
    pub(super) fn for_each_texture_table(&mut self, mut visit: impl FnMut(&mut dyn TableLike)) {
        if let Some(textures) = table_in(self.top_level(), "textures") {
            visit(textures);
        }
        for textures in self.passes().into_iter().filter_map(|pass| table_in(pass, "textures")) {
            visit(textures);
        }
    }

    /// Makes the list of passes anew. Each entry of `order` is the index of a pass that is there now, which may be
    /// named twice, or `None` for an empty pass.
    pub(super) fn arrange_passes(&mut self, order: &[Option<usize>]) {
        match self.document.entry("pass").or_insert(ArrayOfTables::new().into()) {
            Item::ArrayOfTables(tables) => arrange_tables(tables, order),
            Item::Value(Value::Array(array)) => {
                let old = Vec::from_iter(array.iter().cloned());
                array.clear();
                for (slot, index) in order.iter().enumerate() {
                    let mut pass = index.map_or_else(|| InlineTable::new().into(), |index| old[index].clone());
                    // The line breaks and comments between inline tables stay where they are.
                    if let Some(former) = old.get(slot) {
                        *pass.decor_mut() = former.decor().clone();
                    } else if let Some(last) = old.last().and_then(|last| last.decor().prefix()?.as_str()) {
                        let indentation = last.rfind('\n').map_or(" ", |at| &last[at..]);
                        pass = pass.decorated(indentation, "");
                    }
                    array.push_formatted(pass);
                }
            }
            _ => {}
        }
    }
}

/// The comment just above a pass goes with it. A comment that a blank line sets apart stays in its place in the list.
fn arrange_tables(tables: &mut ArrayOfTables, order: &[Option<usize>]) {
    let old = Vec::from_iter(tables.iter().cloned());
    let comments = Vec::from_iter(old.iter().map(|table| {
        let prefix = table.decor().prefix().and_then(RawString::as_str).unwrap_or_default();
        let (detached, own) = prefix.split_at(prefix.rfind("\n\n").map_or(0, |at| at + 1));
        (detached, own.trim_start_matches('\n'))
    }));
    let position = old.first().and_then(Table::position).unwrap_or(isize::MAX);
    tables.clear();
    for (slot, index) in order.iter().enumerate() {
        let mut table = index.map(|index| old[index].clone()).unwrap_or_default();
        let slots = comments.iter().skip(slot).take(if slot + 1 == order.len() { usize::MAX } else { 1 });
        let detached = String::from_iter(slots.map(|(detached, _)| *detached));
        table.decor_mut().set_prefix(format!("{detached}\n{}", index.map_or("", |index| comments[index].1)));
        place_at(&mut table, position);
        tables.push(table);
    }
}

/// Tables are written in the order of their positions, and in the order of their list where those are equal.
fn place_at(table: &mut Table, position: isize) {
    table.set_position(Some(position));
    for nested in table.iter_mut().filter_map(|(_, item)| item.as_table_mut()) {
        place_at(nested, position);
    }
}

pub(super) fn table_in<'a>(table: &'a mut dyn TableLike, key: &str) -> Option<&'a mut dyn TableLike> {
    table.get_mut(key)?.as_table_like_mut()
}

/// Sets a key, and keeps any comment after its value. `None` removes it.
pub(super) fn set(table: &mut dyn TableLike, key: &str, value: Option<Value>) {
    match (value, table.get_mut(key).and_then(Item::as_value_mut)) {
        (None, _) => _ = table.remove(key),
        (Some(value), Some(old)) => replace(old, value),
        (Some(value), None) => _ = table.insert(key, value.into()),
    }
}

pub(super) fn replace(old: &mut Value, mut new: Value) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

/// Sets `GROUP.KEY` in a pass, unless it has that already.
pub(super) fn add_nested(pass: &mut dyn TableLike, [group, key]: [&str; 2], value: Value) {
    if !pass.contains_key(group) {
        let mut dotted = InlineTable::new();
        dotted.set_dotted(true);
        pass.insert(group, Value::from(dotted).into());
    }
    if let Some(group) = table_in(pass, group).filter(|group| !group.contains_key(key)) {
        group.insert(key, value.into());
    }
}

/// Has a pass's sampler read a render target, unless it is bound already.
pub(super) fn bind(pass: &mut dyn TableLike, sampler: &str, target: &str) {
    add_nested(pass, ["textures", sampler], InlineTable::from_iter([("pass", target)]).into());
}
