//! The user's settings, which are kept in the configuration folder.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use shadepad_sketch::error::{Error, Result};
use shadepad_sketch::files::{self, Files};

const FORMAT: u32 = 1;

#[derive(Debug, Deserialize, Serialize)]
pub struct Settings {
    format: u32,
    /// Where Shadertoy's stock media lie.
    pub media: Option<PathBuf>,
    /// The copy of LYGIA for shaders that have none.
    pub lygia: Option<PathBuf>,
}

impl Settings {
    pub fn load() -> Result<Self> {
        let path = path()?;
        if !path.exists() {
            return Ok(Self { format: FORMAT, media: None, lygia: None });
        }
        let text = Files::default().source(&path)?.text;
        let settings: Self = toml::from_str(&text).map_err(|error| Error::in_file(&path, error.message()))?;
        if settings.format > FORMAT {
            return Err(Error::in_file(&path, "was written by a newer shadepad"));
        }
        Ok(settings)
    }

    pub fn remember_media(folder: &Path) -> Result<()> {
        Self::remember(|settings| &mut settings.media, folder)
    }

    pub fn remember_lygia(folder: &Path) -> Result<()> {
        Self::remember(|settings| &mut settings.lygia, folder)
    }

    /// A settings file that cannot be understood is left as it is.
    fn remember(field: fn(&mut Self) -> &mut Option<PathBuf>, folder: &Path) -> Result<()> {
        let (path, mut settings) = (path()?, Self::load()?);
        let folder = std::path::absolute(folder).map_err(|error| Error::in_file(folder, error))?;
        if field(&mut settings).replace(folder.clone()) == Some(folder) {
            return Ok(());
        }
        let text = toml::to_string(&settings).map_err(|error| Error::in_file(&path, error))?;
        files::write(&path, text.as_bytes())
    }
}

/// The folder for what the window remembers by itself, as opposed to what the user has set.
pub fn state_folder() -> Result<PathBuf> {
    let folders = folders()?;
    Ok(folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("shadepad"))
}

fn path() -> Result<PathBuf> {
    Ok(folders()?.config_dir().join("shadepad").join("settings.toml"))
}

fn folders() -> Result<impl BaseStrategy> {
    etcetera::choose_base_strategy().map_err(|error| Error::new(error.to_string()))
}
