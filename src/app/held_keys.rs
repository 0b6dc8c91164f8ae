//! Makes each key come up as what it went down as.
//!
//! egui tells a repeat by what a key means. If Shift comes up first, `?` goes down and `/` comes up, so every later `?` is
//! taken for a repeat.

use std::collections::HashMap;

use winit::keyboard::{Key, PhysicalKey};

/// The keys that are down, each with the meaning that it had when it was pressed.
#[derive(Default)]
pub struct HeldKeys(HashMap<PhysicalKey, Key>);

impl HeldKeys {
    pub fn press(&mut self, key: PhysicalKey, meaning: Key, is_repeat: bool) -> Key {
        if !is_repeat {
            self.0.remove(&key);
        }
        self.0.entry(key).or_insert(meaning).clone()
    }

    pub fn release(&mut self, key: PhysicalKey, meaning: Key) -> Key {
        self.0.remove(&key).unwrap_or(meaning)
    }
}

#[cfg(test)]
mod tests {
    use winit::keyboard::KeyCode;

    use super::*;

    #[test]
    fn a_key_keeps_its_meaning_until_it_comes_up() {
        let (mut held, key) = (HeldKeys::default(), PhysicalKey::Code(KeyCode::Slash));
        let [question, slash] = ["?", "/"].map(|text| Key::Character(text.into()));
        held.press(key, question.clone(), false);
        assert_eq!(held.press(key, slash.clone(), true), question);
        assert_eq!(held.release(key, slash.clone()), question);
        assert_eq!(held.press(key, slash.clone(), false), slash);
    }
}
