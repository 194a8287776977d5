//! The site's buffers and its cube map, as its JSON names them.

pub struct Output {
    /// The name of its pass here.
    pub name: &'static str,
    /// Its id in the site's API.
    pub number: u32,
    /// Its id in the site's own exports.
    pub(super) key: &'static str,
    preview: &'static str,
}

impl Output {
    pub const BUFFERS: [Self; 4] = [
        Self { name: "buffer_a", number: 257, key: "4dXGR8", preview: "buffer00.png" },
        Self { name: "buffer_b", number: 258, key: "XsXGR8", preview: "buffer01.png" },
        Self { name: "buffer_c", number: 259, key: "4sXGR8", preview: "buffer02.png" },
        Self { name: "buffer_d", number: 260, key: "XdfGR8", preview: "buffer03.png" },
    ];
    pub const CUBE: Self = Self { name: "cube_a", number: 41, key: "4dX3Rr", preview: "cubemap00.png" };

    pub fn all() -> impl Iterator<Item = Self> {
        Self::BUFFERS.into_iter().chain([Self::CUBE])
    }

    /// The name of its tab.
    pub fn title(&self) -> String {
        title(self.name)
    }

    /// The path that an input which reads it has.
    pub fn path(&self) -> String {
        format!("/media/previz/{}", self.preview)
    }

    /// `id` is in either spelling.
    pub(super) fn has_id(&self, id: &str) -> bool {
        id == self.key || id.parse() == Ok(self.number)
    }

    pub(super) fn has_path(&self, path: &str) -> bool {
        path.ends_with(self.preview)
    }
}

/// `Buffer A` for `buffer_a`.
pub(super) fn title(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect::<Vec<_>>().join(" ")
}
