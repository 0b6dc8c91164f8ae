//! The flash guard, judged by WCAG 2.3.1 as it is written: pixel by pixel, and by area.

use std::collections::VecDeque;

use super::*;

/// Half of WCAG's 1024×768 each way, and so is its rectangle of 341×256.
const VIEW: Size = Size::new(512, 384);
const RECTANGLE: [usize; 2] = [170, 128];

const FRAMES_A_SECOND: usize = 30;

#[derive(Clone, Default)]
struct Signal {
    low: f32,
    high: f32,
    is_rising: Option<bool>,
    /// The frames of its transitions in the last second.
    transitions: VecDeque<usize>,
}

impl Signal {
    /// Returns whether it has flashed more than three times in the last second.
    fn follow(&mut self, frame: usize, value: f32, threshold: f32) -> bool {
        self.low = if frame == 0 { value } else { self.low.min(value) };
        self.high = if frame == 0 { value } else { self.high.max(value) };
        let rose = value - self.low >= threshold;
        if rose || self.high - value >= threshold {
            if self.is_rising.replace(rose) != Some(rose) {
                self.transitions.push_back(frame);
            }
            self.low = value;
            self.high = value;
        }
        self.transitions.retain(|at| frame - at < FRAMES_A_SECOND);
        self.transitions.len() > 6
    }
}

/// The largest share of any rectangle that flashes, in any second.
fn flashing_share(frames: &[Image]) -> f64 {
    let linear: Vec<f32> = (0..=255_u8)
        .map(|byte| f32::from(byte) / 255.0)
        .map(|value| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) })
        .collect();
    let (width, height) = (VIEW.width as usize, VIEW.height as usize);
    let mut signals = vec![[Signal::default(), Signal::default()]; width * height / 4];
    let mut worst = 0;
    for (frame, image) in frames.iter().enumerate() {
        // Every other pixel of every other row, summed from the top left.
        let mut sums = vec![vec![0; width / 2 + 1]; height / 2 + 1];
        for (index, [general, red]) in signals.iter_mut().enumerate() {
            let (x, y) = (index % (width / 2), index / (width / 2));
            let [r, g, b] = [0, 1, 2].map(|channel| linear[image.rgb[6 * (y * width + x) + channel] as usize]);
            let flashes = general.follow(frame, 0.2126 * r + 0.7152 * g + 0.0722 * b, 0.1)
                | red.follow(frame, 320.0 * (r - g - b).max(0.0), 20.0);
            sums[y + 1][x + 1] = usize::from(flashes) + sums[y][x + 1] + sums[y + 1][x] - sums[y][x];
        }
        let [across, down] = RECTANGLE.map(|side| side / 2);
        for y in down..=height / 2 {
            for x in across..=width / 2 {
                worst = worst.max(sums[y][x] + sums[y - down][x - across] - sums[y - down][x] - sums[y][x - across]);
            }
        }
    }
    4.0 * worst as f64 / (RECTANGLE[0] * RECTANGLE[1]) as f64
}

/// Three seconds of what `paint` draws, without the guard and with it.
fn film(mut paint: impl FnMut(usize, &wgpu::TextureView)) -> [Vec<Image>; 2] {
    let shown = gpu().target("shown", [VIEW.width, VIEW.height], CANVAS_FORMAT);
    let mut guard = FlashGuard::new(&gpu(), &shown);
    let mut films = [Vec::new(), Vec::new()];
    for frame in 0..3 * FRAMES_A_SECOND {
        paint(frame, &guard.fresh);
        guard.show(&shown, 1.0 / FRAMES_A_SECOND as f64);
        for (film, view) in films.iter_mut().zip([&guard.fresh, &shown]) {
            film.push(Image::of_texture(&gpu(), view.texture()).unwrap());
        }
    }
    films
}

fn film_world(mut world: World, view: Picture, frames_a_generation: usize) -> [Vec<Image>; 2] {
    let (mut renderer, mut gatherer) = (Renderer::new(&gpu()), crate::engine::Gatherer::default());
    film(|frame, target| {
        world.run((frame % frames_a_generation == 0).into()).unwrap();
        let field = world.gather(&view.sight(VIEW.at(Point::default())), &mut gatherer);
        renderer.draw(&[field], &view, target, Point::default());
    })
}

/// Under this rule each cell turns over in each generation, whatever its neighbours.
fn inverting(side: u32, alive: impl Fn(&Point) -> bool) -> World {
    let mut world = empty_world(&gpu(), "R1,C0,M1,S0..0,B0..9,NM".parse().unwrap(), Edges::Wrap, Size::square(side));
    world.edit(&Edit::stamp(Size::square(side).centred().points().filter(alive).collect::<Cells>())).unwrap();
    world
}

fn assert_tamed([unguarded, guarded]: [Vec<Image>; 2], what: &str) {
    assert!(flashing_share(&unguarded) > 0.25, "{what} does not flash");
    assert!(flashing_share(&guarded) <= 0.25, "{what} flashes through the guard");
}

#[test]
fn a_large_blinker_is_tamed_at_any_speed() {
    for frames_a_generation in [1, 2, 4] {
        let view = picture(VIEW, "mono", [0.5; 2], 42.5);
        assert_tamed(film_world(world_of(&BLINKER, 64), view, frames_a_generation), "a blinker");
    }
}

#[test]
fn stripes_that_reverse_are_tamed() {
    for (width, zoom) in [(4, 2.0), (1, 2.0), (1, 4.0 / 3.0), (1, 1.0)] {
        let stripes = inverting(512, |cell| cell.x.rem_euclid(2 * width) < width);
        assert_tamed(film_world(stripes, picture(VIEW, "mono", [0.0; 2], zoom), 1), &format!("stripes at {zoom}"));
    }
}

#[test]
fn a_square_across_the_corner_of_a_ninth_of_the_screen_is_tamed() {
    // All of a small world turns over, and nothing else on the screen.
    let mut square = empty_world(&gpu(), "R1,C0,M1,S0..0,B0..9,NM".parse().unwrap(), Edges::Dead, Size::square(84));
    square.run(1).unwrap();
    assert_tamed(film_world(square, picture(VIEW, "mono", [85.0, 64.0], 1.0), 1), "a square");
}

#[test]
fn red_that_is_no_brighter_is_tamed() {
    let colours = [[0.55, 0.0, 0.0], [0.26, 0.26, 0.26]].map(|[r, g, b]| wgpu::Color { r, g, b, a: 1.0 });
    assert_tamed(film(|frame, target| super::super::renderer::clear(&gpu(), target, colours[frame % 2])), "red");
}

#[test]
fn what_is_small_or_slow_passes_untouched() {
    for (zoom, frames_a_generation) in [(12.0, 1), (42.5, 8)] {
        let [unguarded, guarded] =
            film_world(world_of(&BLINKER, 64), picture(VIEW, "mono", [0.5; 2], zoom), frames_a_generation);
        assert!(unguarded == guarded && unguarded[7] != unguarded[8], "at zoom {zoom}");
    }
}
