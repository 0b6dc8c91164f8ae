//! A sheet of an automaton's icons, 16 states to a row, at about the size that they are seen.

use std::sync::Arc;

use crate::gpu::{Gpu, upload};
use crate::life::Automaton;
use crate::view::Theme;

const COLUMNS: u32 = 16;

/// Each icon is the mean of about this many samples a side.
const SAMPLES: u32 = 96;

/// Says which sheet of icons is wanted. Equal values draw the same sheet.
#[derive(Clone, Copy, PartialEq)]
pub struct IconSheet {
    automaton: Automaton,
    theme: &'static Theme,
    /// Of one icon, in texels.
    side: u32,
}

impl IconSheet {
    pub fn new(automaton: Automaton, theme: &'static Theme, zoom: f64) -> Self {
        Self { automaton, theme, side: (zoom.ceil() as u32).clamp(8, 128).next_power_of_two() }
    }

    /// Its colour is multiplied by its opacity.
    fn texel(&self, state: usize, [x, y]: [u32; 2]) -> [u8; 4] {
        let (looks, samples) = (&self.automaton.looks, (SAMPLES / self.side).max(2));
        let place = |texel: u32, sample: u32| {
            2.0 * (texel as f32 + (sample as f32 + 0.5) / samples as f32) / self.side as f32 - 1.0
        };
        let mut sum = [0.0; 4];
        for sample in 0..samples * samples {
            let at = [place(x, sample % samples), place(y, sample / samples)];
            let (colour, opacity) = looks.icons[state].at(at, looks.colours[state]);
            sum.iter_mut()
                .zip(self.theme.state_channels(looks, colour))
                .for_each(|(sum, channel)| *sum += channel * opacity);
        }
        sum.map(|sum| (255.0 * sum / (samples * samples) as f32).round() as u8)
    }

    pub fn draw(&self, gpu: &Gpu) -> Arc<wgpu::TextureView> {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let sheet = gpu.texture("icons", [COLUMNS * self.side; 2], wgpu::TextureFormat::Rgba8Unorm, usage);
        for state in 1..self.automaton.looks.icons.len() {
            let texels: Vec<[u8; 4]> =
                (0..self.side * self.side).map(|it| self.texel(state, [it % self.side, it / self.side])).collect();
            let corner = [state as u32 % COLUMNS * self.side, state as u32 / COLUMNS * self.side];
            upload(gpu, sheet.texture(), corner, [self.side; 2], texels.as_flattened(), 4 * self.side as usize);
        }
        Arc::new(sheet)
    }
}
