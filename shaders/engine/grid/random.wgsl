// The cells of a soup. The result is a released format: a seed must give these cells for ever.

// Each byte of the word is set if that digit of its spot's density is.
fn digit_bytes(densities: vec4u, place: u32) -> u32 {
    return dot((densities >> vec4u(place)) & vec4u(1u), vec4u(0xffu, 0xff00u, 0xff0000u, 0xff000000u));
}

// Compares a random 16-bit number with the density for each cell, a binary digit at a time from the lowest.
fn soup_rows(column: i32, y: vec4i) -> vec4u {
    let varies = SHAPE == ISLANDS || SHAPE == GRADIENT;
    var upper = vec4u(fill.density);
    var lower = upper;
    let is_lower = (y >> vec4u(3u)) != vec4i(y.x >> 3u);
    if varies {
        let spots = vec2u(fill.size + 7) / 8u;
        upper = spot_densities(fill.density, fill.seed, spots, vec2i(4 * column, y.x >> 3u));
        if is_lower.w {
            lower = spot_densities(fill.density, fill.seed, spots, vec2i(4 * column, y.w >> 3u));
        }
    }

    let row_key = scramble(scramble(vec4u(fill.seed.x)) + vec4u(y));
    let column_key = scramble(scramble(vec4u(fill.seed.y ^ 0x9e3779b9u)) + u32(column));
    var below = vec4u(select(0u, ALL, !varies && fill.density > 0xffffu));
    for (var place = select(countTrailingZeros(fill.density), 0u, varies); place < 16u; place++) {
        let zero_digits = scramble(scramble(row_key + place) ^ column_key);
        let one_digits = select(vec4u(digit_bytes(upper, place)), vec4u(digit_bytes(lower, place)), is_lower);
        below = (below & zero_digits) | (one_digits & (below | zero_digits));
    }
    if SHAPE == DISC {
        below &= disc_rows(fill.size, column, y);
    }
    return below;
}

fn new_rows(corner: vec2i) -> vec4u {
    let y = corner.y + vec4i(0, 1, 2, 3);
    let shift = vec4u(u32(corner.x & 31));
    var soup = soup_rows(corner.x >> 5u, y) >> shift;
    if shift.x != 0u {
        soup |= soup_rows((corner.x >> 5u) + 1, y) << (32u - shift);
    }
    let row_key = scramble(~scramble(scramble(vec4u(fill.seed.x)) + vec4u(y)));
    for (var x = 0u; x < select(0u, 32u, fill.states > 2u); x++) {
        let states = 1u + scramble(row_key + u32(corner.x) + x) % (fill.states - 1u);
        soup &= ~((~(states >> vec4u(u32(fill.plane))) & vec4u(1u)) << vec4u(x));
    }
    return soup;
}
