// How a soup's density varies. Like random.wgsl this is a released format, so it is all in whole numbers;
// docs/formats.md has the same formulas.

// The values of SHAPE.
const EVEN = 0u;
const ISLANDS = 1u;
const DISC = 2u;
const GRADIENT = 3u;

fn blend(first: vec4i, second: vec4i, fraction: vec4i) -> vec4i {
    let eased = (((fraction * fraction) >> vec4u(12u)) * (12288 - 2 * fraction)) >> vec4u(12u);
    return first + (((second - first) * eased) >> vec4u(12u));
}

fn slope(key: vec4u, column: vec4u, row: vec4u, dx: vec4i, dy: vec4i) -> vec4i {
    let hash = scramble(scramble(key + column) + row);
    return ((vec4i(hash & vec4u(255u)) - 128) * dx + (vec4i((hash >> vec4u(8u)) & vec4u(255u)) - 128) * dy) >> vec4u(7u);
}

// Gradient noise on a lattice that wraps round. `x` and `y` are in 65,536ths of the soup.
fn octave(key: vec4u, lattice: vec2u, x: vec4u, y: vec4u) -> vec4i {
    let u = ((x + key) & vec4u(0xffffu)) * lattice.x;
    let v = ((y + (key >> vec4u(16u))) & vec4u(0xffffu)) * lattice.y;
    let left = u >> vec4u(16u);
    let top = v >> vec4u(16u);
    let right = select(left + 1u, vec4u(), left + 1u == vec4u(lattice.x));
    let bottom = select(top + 1u, vec4u(), top + 1u == vec4u(lattice.y));
    let dx = vec4i((u & vec4u(0xffffu)) >> vec4u(4u));
    let dy = vec4i((v & vec4u(0xffffu)) >> vec4u(4u));
    let above = blend(slope(key, left, top, dx, dy), slope(key, right, top, dx - 4096, dy), dx);
    let below = blend(slope(key, left, bottom, dx, dy - 4096), slope(key, right, bottom, dx - 4096, dy - 4096), dx);
    return blend(above, below, dy);
}

// With a standard deviation of about 1,200.
fn terrain(seed: vec2u, spots: vec2u, x: vec4u, y: vec4u) -> vec4i {
    let longest = max(spots.x, spots.y);
    let coarsest = max((4u * spots + longest / 2u) / longest, vec2u(1u));
    let base = scramble(scramble(vec4u(seed.x)) ^ vec4u(seed.y));
    var sum = vec4i();
    var weight = 256;
    for (var level = 0u; level < 11u && (level == 0u || (8u << level) <= longest); level++) {
        sum += (octave(scramble(base + level), coarsest << vec2u(level), x, y) * weight) >> vec4u(8u);
        weight = weight * 23 / 32;
    }
    return sum;
}

// Four spots of 8×8 cells side by side, from `first`. `spots` is the size of the soup in spots.
fn spot_densities(density: u32, seed: vec2u, spots: vec2u, first: vec2i) -> vec4u {
    let column = vec4u(clamp(first.x + vec4i(0, 1, 2, 3), vec4i(), vec4i(i32(spots.x) - 1)));
    let row = vec4u(u32(clamp(first.y, 0, i32(spots.y) - 1)));
    let x = (column * 65536u + 32768u) / spots.x;
    let y = (row * 65536u + 32768u) / spots.y;
    let most = min(density, 0xffffu);
    if SHAPE == GRADIENT {
        // It falls back at the very end, so that a torus has no straight seam.
        let along = min(x * 16u / 15u, (65536u - x) * 16u);
        return min((most * along) >> vec4u(15u), vec4u(0xffffu));
    }
    let height = vec4u(clamp(((terrain(seed, spots, x, y) + 1200) * 72) >> vec4u(10u), vec4i(), vec4i(256)));
    return (most * height * height) >> vec4u(16u);
}

// The cells of a word that lie in the disc. Distances are in half cells, and lose their low bits in a large soup.
fn disc_rows(size: vec2i, column: i32, y: vec4i) -> vec4u {
    let diameter = min(size.x, size.y) * 7 / 8;
    let shift = u32(max(firstLeadingBit(diameter) - 13, 0));
    let limit = diameter >> shift;
    let down = min(abs(2 * y + 1 - size.y) >> vec4u(shift), vec4i(limit + 1));
    var inside = vec4u();
    for (var bit = 0; bit < 32; bit++) {
        let across = min(abs(2 * (32 * column + bit) + 1 - size.x) >> shift, limit + 1);
        inside |= select(vec4u(), vec4u(1u << u32(bit)), across * across + down * down <= vec4i(limit * limit));
    }
    return inside;
}
