//! Finds the patterns that come with Golly, if it is installed, and knows how to show the best of them.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub const HOW_TO_GET: &str = "install Golly (golly.sourceforge.io, or your system's package `golly`), \
                              or set LIFESCOPE_GOLLY to its folder";

/// A pattern in Golly's collection that has an id here, and opens at a speed that suits it.
pub struct FeaturedPattern {
    pub id: &'static str,
    pub name: &'static str,
    /// Its path within the collection.
    file: &'static str,
    pub description: &'static str,
    /// Its speed, written as for `--speed`.
    pub speed: &'static str,
    /// Whether it outgrows its first view.
    pub grows: bool,
}

#[rustfmt::skip]
pub const FEATURED: &[FeaturedPattern] = &[
    FeaturedPattern { id: "metapixel-galaxy", name: "Life in Life: a galaxy", file: "HashLife/metapixel-galaxy.mc.gz", speed: "1024/zoom", grows: false,
        description: "Each cell of this oscillator is a machine 2,048 cells wide. Zoom in until you see its gliders." },
    FeaturedPattern { id: "metapixel-gun", name: "Life in Life: a gun", file: "HashLife/metapixel-p216-gun.mc.gz", speed: "1024/zoom", grows: false,
        description: "The same machines, firing gliders that are made of machines." },
    FeaturedPattern { id: "turing-machine", name: "A Turing machine", file: "Life/Signal-Circuitry/Turing-Machine-3-state.rle", speed: "2000", grows: false,
        description: "A table of states in the middle, and a tape made of two diagonal stacks." },
    FeaturedPattern { id: "hexadecimal", name: "A hexadecimal counter", file: "HashLife/hexadecimal.mc.gz", speed: "2^18", grows: false,
        description: "Cells made of machines count on a display." },
    FeaturedPattern { id: "demonoid", name: "A ship that builds itself", file: "HashLife/demonoid-c512-hashlife-friendly.mc.gz", speed: "2^18", grows: true,
        description: "It moves by constructing a copy ahead and destroying the one behind." },
    FeaturedPattern { id: "metacatacryst", name: "Metacatacryst", file: "HashLife/metacatacryst.mc", speed: "accelerate", grows: true,
        description: "A few dozen cells that grow into a branching fractal." },
    FeaturedPattern { id: "gotts-dots", name: "Gotts dots", file: "HashLife/gotts-dots.mc", speed: "accelerate", grows: true,
        description: "41 cells whose first new branch comes at generation 215,643, and the next after trillions." },
    FeaturedPattern { id: "jagged-lines", name: "Jagged lines", file: "HashLife/jagged.mc", speed: "accelerate", grows: true,
        description: "Far enough out, its streams of gliders draw a pattern of their own." },
];

/// Where Golly's own folder may be, or the folder that holds it.
fn places() -> Vec<PathBuf> {
    let system = ["/usr/share", "/usr/local/share", "/opt", "/opt/homebrew/share", "/Applications", "/snap"];
    let flatpak = "flatpak/app/io.sourceforge.Golly/current/active/files/share";
    let mut places: Vec<PathBuf> = system.map(PathBuf::from).into();
    places.push(Path::new("/var/lib").join(flatpak));
    places.extend(
        ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].iter().filter_map(std::env::var_os).map(PathBuf::from),
    );
    if let Some(home) = std::env::home_dir() {
        // Not Downloads or Documents: on a Mac, a look at those asks the user for permission.
        places.extend([
            home.join("Applications"),
            home.join(".local/share"),
            home.join(".local/share").join(flatpak),
            home,
        ]);
    }
    places.extend(
        std::env::var_os("PATH").iter().flat_map(std::env::split_paths).filter(|folder| is_named_golly(folder)),
    );
    places
}

fn is_named_golly(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with("golly"))
}

/// The collection in `place`, or in a folder there that is named after Golly.
fn collection_in(place: &Path) -> Option<PathBuf> {
    let mut folders: Vec<PathBuf> = std::fs::read_dir(place).ok()?.flatten().map(|entry| entry.path()).collect();
    folders.retain(|folder| is_named_golly(folder));
    folders.sort();
    folders.push(place.to_owned());
    let collections = folders.into_iter().rev().flat_map(|folder| [folder.join("Patterns"), folder]);
    collections.into_iter().find(|folder| folder.join("HashLife").is_dir())
}

pub fn collection() -> Option<&'static Path> {
    static FOUND: LazyLock<Option<PathBuf>> = LazyLock::new(|| match std::env::var_os("LIFESCOPE_GOLLY") {
        Some(folder) => collection_in(Path::new(&folder)),
        None => places().iter().find_map(|place| collection_in(place)),
    });
    FOUND.as_deref()
}

impl FeaturedPattern {
    pub fn with_id(id: &str) -> Option<&'static Self> {
        FEATURED.iter().find(|featured| featured.id == id)
    }

    pub fn of_file(path: &Path) -> Option<&'static Self> {
        FEATURED.iter().find(|featured| path.ends_with(featured.file))
    }

    pub fn path(&self) -> Option<PathBuf> {
        Some(collection()?.join(self.file)).filter(|path| path.is_file())
    }

    pub fn matches(&self, query: &str) -> bool {
        let searched = format!("golly {} {}", self.id, self.name).to_lowercase();
        query.to_lowercase().split_whitespace().all(|word| searched.contains(word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_golly_in_a_folder_is_found_and_every_showpiece_is_in_the_installed_one() {
        let applications = tempfile::tempdir().unwrap();
        assert_eq!(collection_in(applications.path()), None);
        for version in ["golly-4.2-mac", "golly-4.3-mac"] {
            std::fs::create_dir_all(applications.path().join(version).join("Patterns/HashLife")).unwrap();
        }
        assert_eq!(collection_in(applications.path()), Some(applications.path().join("golly-4.3-mac/Patterns")));
        for featured in FEATURED {
            assert!(
                featured.path().is_some() && featured.speed.parse::<crate::view::Speed>().is_ok(),
                "{}",
                featured.id
            );
            assert!(crate::pattern::catalogue::find(featured.id).is_none(), "{}", featured.id);
        }
    }
}
