//! Where cells are drawn, and how brightly.

use super::*;

const VIEW: Size = Size::new(240, 160);

fn mono(centre: [f64; 2], zoom: f64) -> Picture {
    picture(VIEW, "mono", centre, zoom)
}

fn greys(image: &Image) -> impl Iterator<Item = u8> {
    image.rgb.iter().step_by(3).copied()
}

fn luminance(image: &Image) -> f64 {
    greys(image).map(|grey| (f64::from(grey) / 255.0).powi(2)).sum::<f64>() / VIEW.area() as f64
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
    world.edit(&Edit::Fill(world.status().extent, Soup::even(Density::from_share(0.09), 1))).unwrap();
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
fn the_activity_view_dims_blinkers_and_lights_gliders_running_or_not() {
    let brightest = |points: &[(i64, i64)], zoom: f64, generations: u64| {
        let mut world = world_of(points, 8192);
        run_towards_picture(&mut world, generations, 0, |_| true).unwrap();
        let style = Style { shows_activity: true, ..Style::default() };
        greys(&draw(&mut world, &Picture { style, ..mono([0.0; 2], zoom) })).max().unwrap()
    };
    for (zoom, generations) in [8.0, 0.25, 0.03].into_iter().flat_map(|zoom| [(zoom, 0), (zoom, 7)]) {
        assert!(brightest(&BLINKER, zoom, generations) <= 64, "zoom {zoom}, generation {generations}");
        assert!(brightest(&GLIDER, zoom, generations) > 120, "zoom {zoom}, generation {generations}");
    }
}

/// The pixels in the cell at (x, y) that are far brighter than the grid, in a view of the origin at 20:1.
fn lit_pixels(image: &Image, x: i64, y: i64) -> usize {
    let pixels = Rect::new(120 + 20 * x, 80 + 20 * y, 20, 20).grown(-1).points();
    pixels.filter(|at| image.rgb[3 * (at.y * 240 + at.x) as usize..][..3].iter().any(|channel| *channel > 110)).count()
}

#[test]
fn births_swell_deaths_shrink_and_a_trail_is_a_dot() {
    let mut world = world_of(&BLINKER, 64);
    let mut canvas = Canvas::new(&gpu(), VIEW);
    let view = picture(VIEW, "aurora", [0.0; 2], 20.0);
    canvas.draw(&mut world, &view).unwrap();
    world.run(1).unwrap();
    let mut sizes = |view: Picture| {
        canvas.draw(&mut world, &view).unwrap();
        [(0, 0), (0, 1), (1, 0)].map(|(x, y)| lit_pixels(&canvas.image().unwrap(), x, y))
    };
    let [start, middle, end] = [0.0, 0.3, 1.0].map(|turn| sizes(Picture { turn, ..view }));
    let whole = end[0];
    assert!(start[1] < middle[1] && middle[1] < end[1] && end[1].abs_diff(whole) < 30, "{start:?} {middle:?} {end:?}");
    assert!(
        start[2].abs_diff(whole) < 30 && middle[2] < start[2] && (1..whole / 6).contains(&end[2]),
        "{start:?} {end:?}"
    );
    assert_eq!(sizes(Picture { style: Style { has_trails: false, ..view.style }, ..view })[2], 0);
}

#[test]
fn the_grid_shows_at_eight_to_one_with_major_lines_and_a_world_has_a_border() {
    let mut world = empty_world(&gpu(), Rule::life(), Edges::Dead, Size::new(24, 16));
    let row: Vec<u8> = greys(&draw(&mut world, &mono([0.0; 2], 8.0))).skip(240 * 84).take(240).collect();
    let [inside, minor, major, beyond, border] = [124, 128, 200, 10, 23].map(|x| row[x]);
    assert!(minor >= inside + 10 && major >= minor + 10 && border >= beyond + 60, "{row:?}");
}

#[test]
fn a_tree_shows_the_same_cells_as_a_grid_and_a_lone_glider_at_any_zoom() {
    let plane = |choice| {
        let setup = crate::engine::Setup {
            rule: Rule::life(),
            topology: crate::life::Topology::Plane,
            generation: 0,
            newest_row: None,
        };
        crate::engine::new_world(&gpu(), setup, Size::square(64).centred(), choice).unwrap()
    };
    let [mut grid, mut tree] = [EngineChoice::Gpu, EngineChoice::HashLife].map(|choice| {
        let mut world = plane(choice);
        world.edit(&Edit::Fill(Rect::new(-90, -50, 170, 99), Soup::even(Density::HALF, 1))).unwrap();
        world.run(50).unwrap();
        world
    });
    for zoom in [1.0, 3.0, 20.0] {
        assert!(draw(&mut grid, &mono([3.0, -7.0], zoom)) == draw(&mut tree, &mono([3.0, -7.0], zoom)), "at {zoom}");
    }

    let mut lone = plane(EngineChoice::HashLife);
    lone.edit(&Edit::stamp(Cells::from_iter(GLIDER.map(|(x, y)| Point::new(x, y))))).unwrap();
    lone.run(1 << 42).unwrap();
    for (power, theme) in [1, 3, 7, 20, 40, 54].into_iter().flat_map(|power| [(power, "mono"), (power, "aurora")]) {
        let image = draw(&mut lone, &picture(VIEW, theme, [2_f64.powi(40); 2], 0.5_f64.powi(power)));
        let middle = Rect::new(117, 77, 6, 6).points().map(|at| image.rgb[3 * (240 * at.y + at.x) as usize + 1]);
        assert!(middle.max().unwrap() > image.rgb[1] + 70, "{theme} at 2^-{power}");
    }
}

#[test]
fn an_engine_on_the_host_shows_a_torus_as_the_grid_does() {
    let [mut plain, mut grid] = crate::engine::tests::plain::plain_and_grid();
    for (centre, zoom) in [([0.0, 0.0], 3.0), ([11.0, -12.0], 20.0)] {
        assert!(draw(&mut plain, &mono(centre, zoom)) == draw(&mut grid, &mono(centre, zoom)), "at {zoom}");
    }
}

#[test]
fn only_a_hint_moves_a_world_to_another_engine_and_never_building_a_field() {
    let setup = crate::engine::Setup {
        rule: Rule::life(),
        topology: crate::life::Topology::Plane,
        generation: 0,
        newest_row: None,
    };
    let mut world = crate::engine::new_world(&gpu(), setup, Size::square(64).centred(), EngineChoice::Auto).unwrap();
    let far_out = mono([0.0; 2], 1e-6).field_spec(VIEW.at(Point::default()));
    FieldBuilder::default().build(&mut world, &far_out);
    assert!(!world.status().engine.is_sparse);
    world.hint_scale(far_out.seen_at);
    assert!(world.status().engine.is_sparse);
}
