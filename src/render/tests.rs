use super::*;
use crate::engine::tests::{empty_world, soup_world};
use crate::engine::{Edit, World};
use crate::gpu::tests::gpu;
use crate::life::{Cells, Density, Edges, Point, Rect, Rule, Size, Soup};
use crate::view::{Camera, Screen, Theme};

const VIEW: Size = Size::new(240, 160);

fn mono(centre: [f64; 2], zoom: f64) -> Picture {
    let screen = Screen { size: [VIEW.width.into(), VIEW.height.into()], hexagonal: false };
    let theme = Theme::named("mono").unwrap();
    Picture::plain(Camera::new(centre, zoom), screen, theme)
}

fn draw(world: &mut World, picture: &Picture) -> Image {
    let mut canvas = Canvas::new(world.gpu(), VIEW);
    canvas.draw(world, picture).unwrap();
    canvas.image().unwrap()
}

fn greys(image: &Image) -> impl Iterator<Item = u8> {
    image.rgb.iter().step_by(3).copied()
}

fn luminance(image: &Image) -> f64 {
    greys(image).map(|grey| (f64::from(grey) / 255.0).powf(2.2)).sum::<f64>() / VIEW.area() as f64
}

#[test]
fn cells_are_exact_across_the_seam_at_the_far_corner_of_a_wide_grid() {
    let gpu = gpu();
    let mut world = soup_world(&gpu, Rule::life(), Edges::Wrap, Size::new(32 * gpu.max_texture_side() - 200, 201), 1);
    let area = world.status().extent;
    for zoom in [1.0, 3.0, 20.0, 100.0] {
        let picture = mono([area.right() as f64, area.bottom() as f64], zoom);
        let visible = picture.camera.visible(picture.screen);
        let (image, cells) = (draw(&mut world, &picture), world.read(visible).unwrap());
        for cell in visible.points() {
            let [x, y] = picture.camera.pixel_of([cell.x as f64 + 0.5, cell.y as f64 + 0.5], picture.screen);
            if (0.0..240.0).contains(&x) && (0.0..160.0).contains(&y) {
                assert_eq!(
                    image.rgb[3 * (y as usize * 240 + x as usize)],
                    255 * cells.get(cell),
                    "{cell:?} at zoom {zoom}"
                );
            }
        }
    }
}

#[test]
fn a_sparse_soup_is_as_bright_at_every_zoom_and_never_whites_out() {
    let mut world = empty_world(&gpu(), Rule::life(), Edges::Wrap, Size::new(12_288, 8192));
    world.edit(&Edit::Fill(world.status().extent, Soup { density: Density::from_share(0.09), seed: 1 })).unwrap();
    for zoom in [1.7, 1.0, 0.8, 0.5, 0.3, 0.125, 0.0625, 0.04, 0.021] {
        let [here, nearby] = [0.0, 0.37 / zoom].map(|shift| luminance(&draw(&mut world, &mono([shift, shift], zoom))));
        assert!((0.07..0.115).contains(&here) && (here - nearby).abs() < 0.003, "{here} and {nearby} at zoom {zoom}");
    }
}

#[test]
fn a_lone_glider_stays_visible() {
    let mut world = empty_world(&gpu(), Rule::life(), Edges::Wrap, Size::square(8192));
    let glider: Cells = [(0, -1), (1, 0), (-1, 1), (0, 1), (1, 1)].into_iter().map(|(x, y)| Point::new(x, y)).collect();
    world.edit(&Edit::stamp(glider.clone())).unwrap();
    for zoom in [0.6, 0.25, 0.1, 0.0625, 0.03, 0.01] {
        let brightest = greys(&draw(&mut world, &mono([3.3, 7.1], zoom))).max().unwrap();
        assert!(brightest >= 45, "{brightest} at zoom {zoom}");
    }
}

#[test]
fn the_activity_view_dims_blinkers_and_lights_gliders() {
    let brightest = |points: &[(i64, i64)], zoom: f64| {
        let mut world = empty_world(&gpu(), Rule::life(), Edges::Wrap, Size::square(2048));
        let cells: Cells = points.iter().map(|(x, y)| Point::new(*x, *y)).collect();
        world.edit(&Edit::stamp(cells.clone())).unwrap();
        world.run(7).unwrap();
        greys(&draw(&mut world, &Picture { shows_activity: true, ..mono([0.0; 2], zoom) })).max().unwrap()
    };
    for zoom in [8.0, 0.25, 0.03] {
        assert!(brightest(&[(0, 0), (1, 0), (2, 0)], zoom) <= 64, "zoom {zoom}");
        assert!(brightest(&[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)], zoom) > 120, "zoom {zoom}");
    }
}

/// The most swings of 10% in luminance within any second, for a rule that inverts every cell at each generation.
fn swings_a_second(flash_guard: Option<f64>, frames_a_generation: usize) -> usize {
    let rule = "R1,C0,M1,S0..0,B0..9,NM".parse().unwrap();
    let mut world = empty_world(&gpu(), rule, Edges::Wrap, VIEW);
    world.edit(&Edit::Fill(Rect::new(0, 0, 9, 9), Soup { density: Density::HALF, seed: 1 })).unwrap();
    let (mut canvas, mut swings) = (Canvas::new(world.gpu(), VIEW), Vec::new());
    let (mut extreme, mut direction) = (0.0, -1.0);
    for frame in 0..180 {
        world.run((frame % frames_a_generation == 0).into()).unwrap();
        canvas.draw(&mut world, &Picture { flash_guard, ..mono([0.0; 2], 1.0) }).unwrap();
        let now = luminance(&canvas.image().unwrap());
        if (extreme - now) * direction >= 0.1 {
            direction = -direction;
            swings.push(frame);
        }
        extreme = if (now - extreme) * direction > 0.0 { now } else { extreme };
    }
    (0..120).map(|start| swings.iter().filter(|frame| (start..start + 60).contains(*frame)).count()).max().unwrap()
}

#[test]
fn a_strobing_rule_stays_under_the_flash_limit() {
    for frames_a_generation in [1, 4, 11] {
        assert!(swings_a_second(None, frames_a_generation) >= 5);
        assert!((1..3).contains(&swings_a_second(Some(1.0 / 60.0), frames_a_generation)));
    }
}
