//! Builds `fake_card.c`, and gives the environment in which the program takes it for its graphics card.

use std::fs;
use std::process::Command;

use crate::common::Scratch;

pub type Environment = Vec<(String, String)>;

/// `settings` are more variables, such as "FAKE_FLAW=refuse FAKE_EVERY=1". Mesa's software OpenGL is the next adapter.
pub fn fake_card(scratch: &Scratch, settings: &str) -> Environment {
    let (library, manifest) = (scratch.path("fake_card.so"), scratch.path("fake_card.json"));
    if !library.exists() {
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/common/fake_card.c");
        assert!(Command::new("cc").args(["-shared", "-fPIC", source, "-o"]).arg(&library).status().unwrap().success());
        let driver = serde_json::json!({"library_path": library, "api_version": "1.3.230"});
        fs::write(&manifest, serde_json::json!({"file_format_version": "1.0.0", "ICD": driver}).to_string()).unwrap();
    }
    let mut environment = vec![
        ("VK_ICD_FILENAMES".to_owned(), manifest.display().to_string()),
        ("FAKE_NOTE".to_owned(), scratch.path("flaws").display().to_string()),
        ("FAKE_KIND".to_owned(), "2".to_owned()),
    ];
    let pairs = settings.split_whitespace().map(|setting| setting.split_once('=').unwrap());
    environment.extend(pairs.map(|(name, value)| (name.to_owned(), value.to_owned())));
    environment
}

/// How often a flaw of the card has shown.
pub fn flaws_met(scratch: &Scratch) -> usize {
    fs::read_to_string(scratch.path("flaws")).unwrap_or_default().lines().count()
}

/// Tuning a card's sizes takes long in software, so most tests say that it has been done.
pub fn remember_shape(scratch: &Scratch, adapter: &str, team: u32) {
    fs::create_dir_all(scratch.path("config")).unwrap();
    let shape = format!("generations = 6\nwords = 2\nrows = 256\nworkgroup = 32\nteam = {team}");
    fs::write(scratch.path("config/settings.toml"), format!("[tuned.\"{adapter}\"]\n{shape}\n")).unwrap();
}
