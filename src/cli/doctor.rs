//! `lifescope doctor`.

use std::process::Command;

use super::options::AdapterArguments;
use super::terminal::print;
use crate::app::{Wishes, choose_screens, is_mirrored, survey_desktop};
use crate::document::largest_smooth_size;
use crate::gpu::{list_adapters, new_instance};
use crate::life::Size;
use crate::pattern::golly;
use crate::settings::Settings;
use crate::storage::config_folder;
use crate::words::grouped;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    gpu: AdapterArguments,
}

#[derive(Default)]
struct Report {
    facts: Vec<String>,
    advice: Vec<String>,
}

impl Report {
    fn fact(&mut self, name: &str, value: impl std::fmt::Display) {
        self.facts.push(format!("{name:<14}{value}"));
    }

    fn advise(&mut self, text: &str) {
        let mut letters = text.chars();
        let first = letters.next().into_iter().flat_map(char::to_uppercase);
        self.advice.push(format!("- {}.", String::from_iter(first.chain(letters))));
    }

    fn adapter(&mut self, arguments: &AdapterArguments) -> anyhow::Result<()> {
        list_adapters(&new_instance(None)).iter().for_each(|adapter| self.fact("found", adapter));
        let gpu = arguments.headless()?;
        self.fact("adapter", gpu.full_name());
        let size = largest_smooth_size(&gpu, Size::new(16, 9))?;
        self.fact("smooth soup", format!("{size}, {} cells", grouped(size.area())));
        if gpu.profile.is_software {
            self.advise("no graphics card is in use, so large soups will be slow; if there is one, install its driver");
        }
        Ok(())
    }

    fn monitors(&mut self) -> anyhow::Result<()> {
        let survey = survey_desktop()?;
        let (monitors, screens) = (&survey.monitors, choose_screens(&survey.monitors, &Wishes::default()));
        self.fact("desktop", survey.window_system);
        for (index, monitor) in monitors.iter().enumerate() {
            let roles = [
                (monitor.is_primary, ", primary"),
                (is_mirrored(monitors, index), ", mirrored"),
                (screens.is_some_and(|screens| screens.stage == index), ", for the stage"),
                (screens.is_some_and(|screens| screens.notes == Some(index)), ", for the notes"),
            ];
            let roles: String = roles.into_iter().filter_map(|(has, role)| has.then_some(role)).collect();
            let area = monitor.area;
            self.fact(
                &format!("monitor {index}"),
                format!("{}, {} at {},{}{roles}", monitor.name, area.size(), area.x, area.y),
            );
        }
        if screens.is_some_and(|screens| screens.notes.is_some()) {
            self.advise("if the room gets your notes, press X in the talk to swap the screens");
        } else {
            self.advise("there is no screen for your notes alone; to have one, extend the desktop onto the projector, and do not mirror it");
        }
        Ok(())
    }

    fn ffmpeg(&mut self) {
        let Ok(output) = Command::new("ffmpeg").arg("-encoders").output() else {
            self.fact("ffmpeg", "not found");
            return self.advise("to export films, install ffmpeg");
        };
        let has_encoder = String::from_utf8_lossy(&output.stdout).contains("libx264");
        let banner = String::from_utf8_lossy(&output.stderr);
        let version = banner.split_whitespace().nth(2).unwrap_or("unknown");
        self.fact("ffmpeg", format!("{version}, {} libx264", if has_encoder { "with" } else { "without" }));
        if !has_encoder {
            self.advise("to export films, install an ffmpeg that has libx264");
        }
    }
}

/// Only the lack of an adapter is a failure.
pub fn execute(arguments: &Arguments) -> anyhow::Result<()> {
    let mut report = Report::default();
    report.fact(
        "lifescope",
        format!("{} on {} {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH),
    );
    let adapter = report.adapter(&arguments.gpu);
    if let Err(error) = report.monitors() {
        report.fact("desktop", "none");
        report.advise(&format!("{error:#}"));
    }
    report.ffmpeg();
    report.fact("Golly", golly::collection().map_or("not found".into(), |folder| folder.display().to_string()));
    if golly::collection().is_none() {
        report.advise(&format!("for Life in Life, {}", golly::HOW_TO_GET));
    }
    report.fact("settings", config_folder().map_or("none".into(), |folder| folder.display().to_string()));
    Settings::load(config_folder().as_deref()).1.inspect(|damage| report.advice.push(format!("- {damage}.")));
    report.advise("before a talk, run `lifescope present DECK --check` on this computer, with its power cable in");
    print(format!("{}\n\n{}", report.facts.join("\n"), report.advice.join("\n")))?;
    adapter
}
