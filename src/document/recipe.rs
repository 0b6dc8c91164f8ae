//! How a world begins: the options with every default filled in.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, anyhow, bail, ensure};

use super::description::Description;
use super::spatial;
use crate::engine::{self, Company, Edit, Flip, Setup, Supply, World};
use crate::gpu::{Gpu, GpuError};
use crate::job::Progress;
use crate::life::tree::Tree;
use crate::life::{
    Cells, Density, Edges, EngineChoice, Form, Glue, Point, Rect, Rule, Size, Soup, SoupShape, Symmetry, Topology,
    check_hashlife,
};
use crate::pattern::catalogue::{self, Entry, Kind};
use crate::pattern::golly::Showpiece;
use crate::pattern::rules::Shelf;
use crate::pattern::{About, Pattern, ReadOptions, Source, WorldOptions, expanded};
use crate::view::Speed;

/// A file with more cells than this is most likely a soup.
const BOILING_POPULATION: u64 = 1_000_000;

#[derive(Clone)]
pub struct Recipe {
    pub setup: Setup,
    /// The grid or, on the open plane, the box around the first cells.
    pub area: Rect,
    /// Laid down first, with where it lies.
    pub soup: Option<(Soup, Rect)>,
    /// Emptied again before the cells go in.
    pub clearing: Option<Rect>,
    pub cells: Arc<Cells>,
    /// In place of `cells`, from a macrocell file.
    pub tree: Option<Arc<Tree>>,
    pub engine: EngineChoice,
    /// Worlds that begin as this one and go in step with it.
    pub companions: Vec<(Rule, Option<Flip>)>,
    pub about: About,
    pub description: Description,
    pub source: Option<Source>,
    pub warnings: Vec<String>,
}

/// Moves a pattern into a finite grid if it lies outside.
fn fitted(pattern: Pattern, area: Rect) -> anyhow::Result<Pattern> {
    let Some(bounds) = pattern.cells.bounds().filter(|bounds| !area.encloses(*bounds)) else { return Ok(pattern) };
    let centred = bounds.size().centred();
    ensure!(area.encloses(centred), "the {} pattern does not fit a {} grid", bounds.size(), area.size());
    let offset = centred.corner() - bounds.corner();
    Ok(Pattern {
        cells: pattern.cells.moved(offset),
        newest_row: pattern.newest_row.map(|row| row + offset.y),
        ..pattern
    })
}

impl Recipe {
    /// `default_size` is for a soup, or a finite grid, whose size is not given.
    pub fn resolve(options: &WorldOptions, default_size: Size, progress: &Progress) -> anyhow::Result<Self> {
        if let Some(Source::File(path)) = &options.source {
            let advice = "open it in the window, and save it from there as a pattern";
            ensure!(!super::is_journal(path), "{} is the journal of an unsaved drawing; {advice}", path.display());
        }
        let recipe =
            Self { engine: options.engine.unwrap_or_default(), ..Self::of_options(options, default_size, progress)? };
        if recipe.engine == EngineChoice::HashLife {
            recipe.setup.check_hashlife().map_err(|cause| anyhow!(cause))?;
        }
        Ok(recipe)
    }

    fn of_options(options: &WorldOptions, default_size: Size, progress: &Progress) -> anyhow::Result<Self> {
        // A tube's soup cannot be endless.
        let or_default = |side: u32, default: u32| if side == 0 { default } else { side };
        let finite = |size: Size| {
            Size::new(or_default(size.width, default_size.width), or_default(size.height, default_size.height))
        };
        let read_options = ReadOptions {
            rule: options.rule.map(|spec| spec.rule),
            room: options.size.or(options.rule.and_then(|spec| spec.bounds).map(|bounds| bounds.size)).map(finite),
            keeps_trees: true,
            shelf: Shelf { borrowed: options.rule_folders.clone(), ..Shelf::default() },
            progress: progress.clone(),
        };
        let pattern = options.source.as_ref().map(|source| source.read(&read_options)).transpose()?;
        let in_file = pattern.as_ref().and_then(|pattern| pattern.rule);
        let rule = options.rule.or(in_file).map_or_else(Rule::life, |spec| spec.rule);
        let soup = Soup {
            density: options.density.unwrap_or(Density::HALF),
            seed: options.seed.unwrap_or_else(Soup::random_seed),
            form: Form { shape: options.shape.unwrap_or_default(), symmetry: options.symmetry.unwrap_or_default() },
        };
        if rule.is_cubic() {
            let (Some(pattern), Some(source)) = (pattern, &options.source) else {
                return spatial::of_soup(rule, options, soup);
            };
            let recipe = spatial::of_pattern(rule, options, pattern).with_context(|| source.label())?;
            return Ok(Self { source: Some(source.clone()), ..recipe });
        }
        ensure!(options.depth.is_none(), "a size of WxHxD needs a three-dimensional rule, and {rule} is not one");
        let bounds = options.rule.and_then(|spec| spec.bounds).or(in_file.and_then(|spec| spec.bounds));
        let size = options.size.or(bounds.map(|bounds| bounds.size)).map(finite);
        let is_finite = options.engine != Some(EngineChoice::HashLife) && (pattern.is_none() || size.is_some());
        let implied_edges = if is_finite { Edges::Wrap } else { Edges::Open };
        // A suffix may say more exactly what --edges names.
        let agreeing = bounds
            .map(|bounds| bounds.edges)
            .filter(|edges| options.edges.is_none_or(|named| named.name() == edges.name()));
        let edges = agreeing.or(options.edges).unwrap_or(implied_edges);
        rule.check_edges(edges)?;
        let is_square = edges == Edges::Glued(Glue::Sphere);
        let default_size = if is_square { Size::square(default_size.height) } else { default_size };
        let (Some(pattern), Some(source)) = (pattern, &options.source) else {
            let needs_two_dimensions =
                soup.form.shape == SoupShape::Disc || matches!(soup.form.symmetry, Symmetry::C4 | Symmetry::D8);
            ensure!(
                !needs_two_dimensions || !rule.is_elementary(),
                "a disc, C4 and D8 need two dimensions, and {rule} has one"
            );
            let mut recipe = Self::of_soup(rule, edges, size.unwrap_or(default_size), soup);
            if rule.is_hexagonal() && !matches!(soup.form.symmetry, Symmetry::C1 | Symmetry::C2) {
                recipe.warnings.push(format!("a hexagonal rule keeps no {} symmetry", soup.form.symmetry.name()));
            }
            return Ok(recipe);
        };
        let recipe = Self::of_pattern(pattern, rule, edges, size, default_size, options.engine.unwrap_or_default())
            .with_context(|| source.label())?;
        Ok(Self { source: Some(source.clone()), ..recipe })
    }

    /// For a one-dimensional rule, the soup is the top row.
    pub fn of_soup(rule: Rule, edges: Edges, size: Size, soup: Soup) -> Self {
        let area = size.centred();
        let covered = if rule.is_elementary() { Rect { height: 1, ..area } } else { area };
        let area = if edges == Edges::Open { covered } else { area };
        let newest_row = rule.is_elementary().then_some(area.y);
        let setup = Setup { rule, topology: Topology::new(edges, area), generation: 0, newest_row };
        Self { soup: Some((soup, covered)), ..Self::empty(setup, area) }
    }

    pub(super) fn empty(setup: Setup, area: Rect) -> Self {
        Self {
            setup,
            area,
            soup: None,
            clearing: None,
            cells: Arc::default(),
            tree: None,
            engine: EngineChoice::Auto,
            companions: Vec::new(),
            about: About::default(),
            description: Description::default(),
            source: None,
            warnings: Vec::new(),
        }
    }

    fn of_pattern(
        mut pattern: Pattern,
        rule: Rule,
        edges: Edges,
        size: Option<Size>,
        default_size: Size,
        engine: EngineChoice,
    ) -> anyhow::Result<Self> {
        // As a 3×3 rule, an even elementary one draws the same rows.
        let has_rows = rule.is_elementary() && engine != EngineChoice::HashLife;
        let takes_tree = engine != EngineChoice::Gpu
            && check_hashlife(&rule, Topology::new(edges, Rect::default()), has_rows).is_ok();
        if let Some(tree) = pattern.tree.take_if(|_| !takes_tree) {
            pattern.cells = expanded(&tree).map_err(|cause| anyhow!(cause))?;
        }
        let state = pattern.cells.highest_state();
        if u16::from(state) >= rule.states() {
            bail!("cell state {state} does not exist in a {}-state rule", rule.states());
        }
        let extent = pattern.bounds().unwrap_or(Rect::new(0, 0, 1, 1));
        let roomy = |side: i64, least: u32| (side.min(1 << 30) as u32 + 64).max(least);
        let size = size
            .unwrap_or(Size::new(roomy(extent.width, default_size.width), roomy(extent.height, default_size.height)));
        let area = match Topology::new(edges, size.centred()) {
            Topology::Plane => extent,
            topology => topology.grid().unwrap_or(topology.across_tube(extent)),
        };
        pattern = fitted(pattern, area)?;
        let last_row = pattern.cells.bounds().map_or(0, |bounds| bounds.bottom() - 1);
        let newest_row = match rule {
            // Golly evolves every row of a picture, but has no odd rules.
            Rule::Elementary(number) => {
                pattern.newest_row.or((extent.height == 1 && has_rows || number % 2 == 1).then_some(last_row))
            }
            _ => None,
        };
        ensure!(
            edges == Edges::Open || newest_row.is_none_or(|row| area.contains(Point::new(0, row))),
            "its Row lies outside the grid"
        );
        let setup = Setup { rule, topology: Topology::new(edges, area), generation: pattern.generation, newest_row };
        Ok(Self {
            cells: Arc::new(pattern.cells),
            tree: pattern.tree.map(Arc::new),
            engine,
            about: pattern.about,
            warnings: pattern.warnings,
            ..Self::empty(setup, area)
        })
    }

    /// A pattern does, so that a run which never needs the GPU never opens it.
    fn starts_as_tree(&self) -> bool {
        match self.engine {
            EngineChoice::Auto if self.setup.check_hashlife().is_ok() && self.soup.is_none() => {
                let population = self.cells.population();
                population < BOILING_POPULATION || engine::is_scattered(self.area, population.into())
            }
            choice => choice == EngineChoice::HashLife,
        }
    }

    /// Whether a pattern that suits the GPU must go to HashLife all the same.
    fn is_too_long_for(&self, gpu: &Gpu) -> bool {
        let may_choose =
            self.engine == EngineChoice::Auto && self.setup.check_hashlife().is_ok() && self.soup.is_none();
        may_choose && matches!(engine::check_fits(gpu, &self.setup, self.area), Err(GpuError::TooLong { .. }))
    }

    /// Refuses a world that this adapter cannot hold, without taking any memory.
    pub fn check_fits(&self, gpu: &Gpu) -> Result<(), GpuError> {
        if self.starts_as_tree() || self.is_too_long_for(gpu) {
            Ok(())
        } else {
            engine::check_fits(gpu, &self.setup, self.area)
        }
    }

    pub fn build(&self, supply: impl Into<Supply>) -> Result<World, GpuError> {
        let supply = supply.into();
        if self.companions.is_empty() {
            return self.build_under(self.setup.rule, supply);
        }
        let (rules, flips): (Vec<_>, _) = [(self.setup.rule, None)].into_iter().chain(self.companions.clone()).unzip();
        let worlds = rules.into_iter().map(|rule| self.build_under(rule, supply.clone())).collect::<Result<_, _>>()?;
        Ok(Box::new(Company::new(worlds, flips)?))
    }

    fn build_under(&self, rule: Rule, supply: Supply) -> Result<World, GpuError> {
        let setup = Setup { rule, ..self.setup };
        let mut world = if self.starts_as_tree() || self.is_too_long_for(supply.gpu()?) {
            engine::new_tree_world(supply, setup, self.tree.as_deref(), self.engine)?
        } else {
            engine::new_world(supply.gpu()?, setup, self.area, self.engine)?
        };
        for (soup, area) in self.soup.into_iter().chain(self.clearing.map(|area| (Soup::EMPTY, area))) {
            world.edit(&Edit::Fill(area, soup))?;
        }
        world.edit(&Edit::stamp(self.cells.clone()))?;
        Ok(world)
    }

    /// As [`Self::build`], with the pattern's name in any error.
    pub fn build_named(&self, supply: impl Into<Supply>) -> anyhow::Result<World> {
        match &self.source {
            Some(source) => self.build(supply).with_context(|| source.label()),
            None => Ok(self.build(supply)?),
        }
    }

    pub fn entry(&self) -> Option<&'static Entry> {
        match &self.source {
            Some(Source::Catalogue(id)) => catalogue::find(id),
            _ => None,
        }
    }

    pub fn showpiece(&self) -> Option<&'static Showpiece> {
        match &self.source {
            Some(Source::Catalogue(id)) => Showpiece::with_id(id),
            _ => self.file().and_then(Showpiece::of_file),
        }
    }

    /// The speed that shows it well, if that is known.
    pub fn own_speed(&self) -> Option<Speed> {
        self.entry().map(|entry| Speed::Rate(entry.pace())).or_else(|| self.showpiece()?.speed.parse().ok())
    }

    /// The one that it was read from.
    pub fn file(&self) -> Option<&Path> {
        match &self.source {
            Some(Source::File(path)) => Some(path),
            _ => None,
        }
    }

    pub fn title(&self) -> String {
        let file_name = self.file().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
        let of_soup = self.soup.map(|(soup, _)| {
            let kind = match soup.form.shape {
                SoupShape::Even => "Soup",
                SoupShape::Disc if self.setup.rule.is_cubic() => "Ball",
                shape => shape.title(),
            };
            match soup.form.symmetry {
                _ if soup == Soup::EMPTY => "Empty world".into(),
                Symmetry::C1 => format!("{kind}, seed {}", soup.seed),
                symmetry => format!("{kind} {}, seed {}", symmetry.name(), soup.seed),
            }
        });
        self.about.name.clone().or(file_name).or(of_soup).unwrap_or_else(|| "Pattern".into())
    }

    /// What a first view should show: the soup, or the pattern with room for what it is about to do.
    pub fn subject(&self) -> Rect {
        let bounds =
            self.tree.as_ref().map_or(self.cells.bounds(), |tree| tree.bounds()).unwrap_or(Rect::new(0, 0, 1, 1));
        match (self.soup, self.entry()) {
            (Some((_, row)), _) if self.setup.topology == Topology::Plane && self.setup.rule.is_elementary() => {
                Rect { height: row.width / 2, ..row }
            }
            (Some(_), _) => self.area,
            _ if self.setup.newest_row.is_some() && bounds.height == 1 => {
                Rect::new(bounds.x - 100, bounds.y, bounds.width + 200, 100)
            }
            (_, Some(entry)) if entry.kind == Kind::Methuselah => {
                bounds.grown((entry.lifespan.unwrap_or(0) as f64).sqrt() as i64 + 4)
            }
            (_, Some(entry)) if matches!(entry.kind, Kind::Gun | Kind::Puffer | Kind::Growth) => bounds.grown(16),
            _ => bounds,
        }
    }

    /// Whether the camera should keep up with it.
    pub fn travels(&self) -> bool {
        self.setup.newest_row.is_some()
            || self.showpiece().is_some_and(|showpiece| showpiece.grows)
            || self.entry().is_some_and(|it| matches!(it.kind, Kind::Spaceship | Kind::Puffer | Kind::Growth))
    }
}
