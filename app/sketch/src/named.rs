//! Lists that keep their order, and in which an item is found by its name at once.

use std::collections::HashMap;
use std::ops::{Deref, DerefMut};

pub trait HasName {
    /// It must not change while the item is in a list.
    fn name(&self) -> &str;
}

/// It has the methods of a slice. Of several items with one name, the first is found.
#[derive(Clone, Debug)]
pub struct Named<T> {
    items: Vec<T>,
    indices: HashMap<String, usize>,
}

impl<T: HasName> Named<T> {
    pub fn push(&mut self, item: T) {
        self.indices.entry(item.name().to_owned()).or_insert(self.items.len());
        self.items.push(item);
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    pub fn find(&self, name: &str) -> Option<&T> {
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

/// The index of what the user means by a number from 1, or by a part of a name. A number beyond the list is part of a
/// name, like 4090.
pub fn by_number_or_name(names: &[String], wanted: &str) -> Option<usize> {
    let wanted = wanted.trim().to_lowercase();
    let by_number = wanted.parse().ok().filter(|number| (1..=names.len()).contains(number)).map(|number| number - 1);
    by_number.or_else(|| names.iter().position(|name| name.to_lowercase().contains(&wanted)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_adapter_is_found_by_its_number_or_a_part_of_its_name() {
        let names = ["Arc A310 on vulkan", "GeForce RTX 4090 on vulkan", "GeForce RTX 4090 on dx12"].map(String::from);
        let found =
            ["3", " geforce ", "4090 on DX12", "310", "4090", "5"].map(|wanted| by_number_or_name(&names, wanted));
        assert_eq!(found, [Some(2), Some(1), Some(2), Some(0), Some(1), None]);
    }
}
