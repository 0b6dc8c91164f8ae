//! The name, author and comments of a world, which may have been typed anew or drawn over.

use std::sync::{Arc, Mutex, PoisonError};

use crate::pattern::About;

const EDITED: &str = " (edited)";

struct Typed {
    about: About,
    /// Whether the cells had been changed by then.
    was_drawn_on: bool,
}

/// What the user has typed. Every moment of a world shares it, so undo leaves it alone.
#[derive(Clone, Default)]
pub struct Description(Arc<Mutex<Option<Typed>>>);

/// Moves what `about` still has of the original's name and author into a line of credit.
fn derived(about: &About, original: &About) -> About {
    let has_own_name = about.name != original.name || about.name.as_ref().is_some_and(|name| name.ends_with(EDITED));
    let has_own_author = about.author != original.author || about.author.is_none();
    if has_own_name && has_own_author || *original == About::default() {
        return about.clone();
    }
    let author = original.author.as_ref().map(|author| format!(" ({author})")).unwrap_or_default();
    let credit = format!("Edited from {}{author}.", original.name.as_deref().unwrap_or("another pattern"));
    let needs_credit = original.name.is_some() || original.author.is_some();
    About {
        name: about.name.clone().map(|name| if has_own_name { name } else { name + EDITED }),
        author: if has_own_author { about.author.clone() } else { None },
        comments: needs_credit.then_some(credit).into_iter().chain(about.comments.iter().cloned()).collect(),
    }
}

impl Description {
    pub fn set(&self, about: About, was_drawn_on: bool) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(Typed { about, was_drawn_on });
    }

    /// For a world that came with `original`.
    pub fn about(&self, original: &About, is_drawn_on: bool) -> About {
        let typed = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (about, was_drawn_on) =
            typed.as_ref().map_or((original, false), |typed| (&typed.about, typed.was_drawn_on));
        if is_drawn_on && !was_drawn_on { derived(about, original) } else { about.clone() }
    }

    /// The name alone, since there may be thousands of comments.
    pub fn name(&self, original: &About, is_drawn_on: bool) -> Option<String> {
        self.about(&About { name: original.name.clone(), ..About::default() }, is_drawn_on).name
    }
}
