//! Everything that a key, a widget, a scene or an option can ask for.

use std::path::PathBuf;

use super::stage::StageAction;
use super::table::GameAction;
use super::tasks::TaskKind;
use crate::document::PasteMode;
use crate::life::{Density, Edges, EngineChoice, Form, GridSize, Orientation, Point, Rule, Symmetry};
use crate::pattern::{About, Source};
use crate::view::{Speed, Theme, View};

/// In physical pixels from the top left of the window.
pub type Pixel = [f64; 2];

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Time(TimeAction),
    Look(LookAction),
    World(WorldAction),
    Edit(EditAction),
    Hunt(HuntAction),
    /// Moves the stamp or the selection by so many cells, or else the view that way.
    Arrow(Point),
    File(FileAction),
    Stage(StageAction),
    Game(GameAction),
    Visit(Workspace),
    Toggle(Switch),
    /// Opens a panel, or closes it if it is open.
    Panel(Panel),
    Show(View),
    SetTheme(&'static Theme),
    NextTheme,
    SetOverlayScale(f32),
    TakeCensus,
    /// Makes a rule a favourite, or no longer one.
    Favour(String),
    /// Backs out of the innermost thing that is going on. It never quits.
    Escape,
    Window(Request),
}

#[derive(Clone, Debug, PartialEq)]
pub enum TimeAction {
    ToggleRun,
    StepForward,
    StepBack,
    GoTo(u64),
    Restart,
    Faster,
    Slower,
    SetSpeed(Speed),
}

#[derive(Clone, Debug, PartialEq)]
pub enum LookAction {
    Drag(Pixel),
    /// By a share of the screen.
    Nudge([f64; 2]),
    ZoomBy(f64, Pixel),
    ZoomIn,
    ZoomOut,
    Fit,
    FlyToLiveliest,
    CentreOn([f64; 2]),
    /// As in a pose.
    Cut(f64),
    Roll(f64),
    /// By so many layers.
    MoveCut(i32),
    Spin(f64),
    /// How many pixels on the right a panel hides.
    Cover(f64),
    /// The pointer's place, while it is over the world.
    Point(Option<Pixel>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum WorldAction {
    SetRule(String),
    /// A rule and a start that shows it well.
    ShowPreset(&'static str),
    /// The same soup under another rule.
    TryRule(Rule),
    /// A random rule that neither dies nor boils.
    Surprise,
    SetEdges(Edges),
    SetEngine(EngineChoice),
    /// With no seed, a random one.
    NewSoup {
        size: GridSize,
        density: Density,
        form: Form,
        seed: Option<u64>,
    },
    /// For the next soup, and for filling a selection.
    SetDensity(Density),
    /// Another soup like the last.
    Reseed,
    Open(Source),
    /// Gives up loading, or going to a generation.
    Cancel,
    CancelTask(TaskKind),
    Undo,
    Redo,
}

#[derive(Clone, Debug, PartialEq)]
pub enum EditAction {
    SetTool(Tool),
    SetBrush(u8),
    SetPasteMode(PasteMode),
    /// Of what is drawn: about the selection, or else the middle of the view.
    SetSymmetry(Symmetry),
    /// `erases` is for the other mouse button.
    Press {
        pixel: Pixel,
        erases: bool,
    },
    DragTo(Pixel),
    Release,
    Stamp(Source),
    /// These three are for the stamp in hand, or else the selection.
    Turn(Orientation),
    Nudge(Point),
    Advance,
    SelectAll,
    Copy,
    Cut,
    Paste(String),
    Clear,
    FillWithSoup,
}

#[derive(Clone, Debug, PartialEq)]
pub enum HuntAction {
    /// Marks the object at a place, if there is one.
    Pick(Pixel),
    /// Flies to one that has this apgcode, and to another the next time.
    Visit(String),
    /// Flies to the next kind in the feed.
    VisitNext,
    /// The rest are for the marked object.
    WatchBirth,
    CopyCells,
    CopyCode,
    Unmark,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FileAction {
    Describe(About),
    /// In a dialog, which has asked before replacing a file.
    Chosen(Purpose, PathBuf),
    Typed(Purpose, PathBuf),
    /// On the window, or opened from Finder. A talk ignores it.
    Dropped(PathBuf),
    /// Answers whether to close although some work cannot be kept.
    CloseAnyway {
        agrees: bool,
    },
    /// Answers whether to replace the file at a typed path.
    Replace {
        agrees: bool,
    },
    RemoveFolder(PathBuf),
    /// Opens the drawing kept from last time, or just stops offering it.
    Recovered {
        opens: bool,
    },
}

/// What fills the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Workspace {
    #[default]
    Plane,
    Phutball,
}

/// What a path is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    OpenPattern,
    OpenPicture,
    SavePattern,
    AddFolder,
    ExportGraph,
    PresentDeck,
    EditDeck,
    AddScene,
    OpenGame,
    SaveGame,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Pan,
    Draw,
    Line,
    Erase,
    Select,
    Stamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Overlay,
    Follow,
    Activity,
    Explainer,
    FlashSafety,
    Ambient,
    Minimap,
    Glow,
    Trails,
    Hunt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    Rule,
    Soup,
    Patterns,
    Finds,
    File,
    Graph,
    View,
    Talk,
    Commands,
}

/// What only the window can do.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    ToggleFullscreen,
    SetFullscreen(bool),
    Dialog(Purpose),
    Copy(String),
    Screenshot,
    OpenSpeakerWindow,
    ToggleSpeakerWindow,
    SwapScreens,
    /// Says that only the speaker sees the screen which the speaker's window is on.
    ShowNotesHere,
    Quit,
}

macro_rules! wraps {
    ($($variant:ident($inner:ty)),*) => {$(
        impl From<$inner> for Action {
            fn from(inner: $inner) -> Self {
                Self::$variant(inner)
            }
        }
    )*};
}
wraps!(Time(TimeAction), Look(LookAction), World(WorldAction), Edit(EditAction), File(FileAction));
wraps!(Hunt(HuntAction));
wraps!(Stage(StageAction), Game(GameAction), Visit(Workspace), Toggle(Switch), Panel(Panel), Window(Request));
