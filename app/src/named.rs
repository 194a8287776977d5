//! Lists that keep their order, and in which an item is found by its name at once.

use std::collections::HashMap;
use std::ops::{Deref, DerefMut};

pub(crate) trait HasName {
    /// It must not change while the item is in a list.
    fn name(&self) -> &str;
}

/// It has the methods of a slice. Of several items with one name, the first is found.
#[derive(Clone, Debug)]
pub(crate) struct Named<T> {
    items: Vec<T>,
    indices: HashMap<String, usize>,
}

impl<T: HasName> Named<T> {
    pub(crate) fn push(&mut self, item: T) {
        self.indices.entry(item.name().to_owned()).or_insert(self.items.len());
        self.items.push(item);
    }

    pub(crate) fn index_of(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    pub(crate) fn find(&self, name: &str) -> Option<&T> {
        self.index_of(name).map(|index| &self.items[index])
    }

    pub(crate) fn find_or_push(&mut self, name: &str, new: impl FnOnce() -> T) -> &mut T {
        let index = self.index_of(name).unwrap_or_else(|| {
            self.push(new());
            self.items.len() - 1
        });
        &mut self.items[index]
    }
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self { items: Vec::new(), indices: HashMap::new() }
    }
}

impl<T> Deref for Named<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Named<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<'a, T> IntoIterator for &'a Named<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.iter()
    }
}

impl<T: HasName> Extend<T> for Named<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        items.into_iter().for_each(|item| self.push(item));
    }
}

impl<T: HasName> FromIterator<T> for Named<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::default();
        list.extend(items);
        list
    }
}
