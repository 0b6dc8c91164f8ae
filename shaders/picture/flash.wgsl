// Shared by the parts of the flash guard.

struct FlashClock {
    // Since the last frame.
    seconds: f32,
    milliseconds: u32,
    // How far the picture has come from the older key frame to the newer.
    between_keys: f32,
    // When the guard lets go, if this frame flashes.
    release: u32,
}

const TILES = vec2u(24u, 18u);
const TILE_SIDE = 8u;
