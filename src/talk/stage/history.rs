//! The places that the speaker has been to, and the worlds that are being prepared for the next click.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::Arc;

use lru::LruCache;

use super::bookmark::Bookmark;
use crate::document::LiveWorld;
use crate::gpu::Devices;
use crate::job::Job;
use crate::simulation::Answer;
use crate::talk::deck::{Deck, Place};
use crate::talk::prepare::Prepared;

/// Further back than this, a place is made again from the deck.
const BOOKMARKS: NonZeroUsize = NonZeroUsize::new(48).unwrap();

/// A place to go to, and where its world comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Destination {
    pub place: Place,
    /// True for the world as the speaker left it, and false for the world as the deck has it.
    pub is_from_bookmark: bool,
}

impl Destination {
    fn as_left(place: Place) -> Self {
        Self { place, is_from_bookmark: true }
    }
}

/// Bookmarks and prepared worlds. All of its places are places of the stage's present deck.
pub struct History {
    pub bookmarks: LruCache<Place, Bookmark>,
    /// Where the speaker was in the world before this one. That world is kept whole, so going back is instant.
    pub last_departure: Option<Place>,
    preparing: HashMap<Destination, Job<Prepared>>,
}

impl History {
    pub fn new() -> Self {
        Self { bookmarks: LruCache::new(BOOKMARKS), last_departure: None, preparing: HashMap::new() }
    }

    pub fn add_bookmark(&mut self, place: Place, bookmark: Bookmark) {
        self.preparing.remove(&Destination::as_left(place));
        self.bookmarks.put(place, bookmark);
    }

    /// Notes that the speaker leaves a world at `place`. The simulation hands that world over through `parked`.
    pub fn depart(&mut self, place: Place, bookmark: Bookmark, parked: Answer<Option<LiveWorld>>, devices: &Devices) {
        self.preparing.insert(Destination::as_left(place), bookmark.prepare(Some(parked), devices));
        self.bookmarks.put(place, bookmark);
        self.last_departure = Some(place);
    }

    /// Starts to prepare a world, unless that is under way.
    pub fn prepare(&mut self, destination: Destination, deck: &Arc<Deck>, devices: &Devices) {
        self.preparing.entry(destination).or_insert_with(|| match self.bookmarks.peek(&destination.place) {
            Some(bookmark) if destination.is_from_bookmark => bookmark.prepare(None, devices),
            _ => {
                let (deck, devices) = (deck.clone(), devices.clone());
                Job::spawn(move |progress| Prepared::from_deck(&deck, destination.place, &devices, progress))
            }
        });
    }

    /// Drops the prepared worlds that are not wanted. The world of the last departure always stays.
    pub fn keep_only(&mut self, is_wanted: impl Fn(Destination) -> bool) {
        let parked = self.last_departure.map(Destination::as_left);
        self.preparing.retain(|destination, _| is_wanted(*destination) || Some(*destination) == parked);
    }

    /// Hands over a world if it is ready.
    pub fn take_ready(&mut self, destination: Destination) -> Option<anyhow::Result<Prepared>> {
        let result = self.preparing.get(&destination)?.poll()?;
        self.preparing.remove(&destination);
        Some(result)
    }

    /// For an edited deck. `moved` gives a place's new number, or `None` if its world or camera has changed.
    pub fn carry_over(&mut self, moved: impl Fn(Place) -> Option<Place>) {
        let oldest_first: Vec<_> = std::iter::from_fn(|| self.bookmarks.pop_lru()).collect();
        for (place, mut bookmark) in oldest_first {
            if let Some(place) = moved(place) {
                bookmark.has_old_resources = true;
                self.bookmarks.put(place, bookmark);
            }
        }
        self.preparing.clear();
        self.last_departure = self.last_departure.and_then(moved);
    }
}
