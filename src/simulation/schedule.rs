//! The states by which the simulation's loop decides what to do next.

/// How soon the next turn of the loop is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NextTurn {
    AtOnce,
    /// Something is on its way that sends no message, such as a summary or a compiled kernel.
    Soon,
    WhenWoken,
}

/// How the stepping keeps up with what the window asks for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Load {
    /// The last request's generations were done before this one came.
    #[default]
    KeepingUp,
    /// Stepping takes all the time that it is given.
    Saturated,
    /// Saturated, and the window has asked again before it was answered. The next frame cannot wait for the stepping.
    FrameOverdue,
}

impl Load {
    pub fn on_request(still_owes_generations: bool, is_flat_out: bool) -> Self {
        match (still_owes_generations, is_flat_out) {
            (true, _) => Self::FrameOverdue,
            (false, true) => Self::Saturated,
            (false, false) => Self::KeepingUp,
        }
    }

    pub fn after_frame(self) -> Self {
        if self == Self::FrameOverdue { Self::Saturated } else { self }
    }

    pub fn is_saturated(self) -> bool {
        self != Self::KeepingUp
    }
}

/// What the window has not been told yet, from the least pressing to the most.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unpublished {
    #[default]
    Nothing,
    /// It can go with the next fields, or when the loop comes to rest.
    Routine,
    /// It cannot wait for the next fields, which the window may not know to ask for.
    Urgent,
}

impl Unpublished {
    pub fn raise_to(&mut self, level: Self) {
        *self = level.max(*self);
    }

    pub fn is_due(self, next: NextTurn) -> bool {
        match self {
            Self::Nothing => false,
            Self::Routine => next == NextTurn::WhenWoken,
            Self::Urgent => true,
        }
    }
}
