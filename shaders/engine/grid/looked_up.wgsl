// Steps a block for automaton.wgsl by looking its cells up, a column at a time.

fn strip_at(upper: Band, band: Band, lower: Band, x: u32) -> Strip {
    var level = vec4u();
    var ends = vec2u();
    for (var p = 0u; p < PLANES; p++) { // unroll
        level |= ((band.planes[p] >> vec4u(x)) & vec4u(1u)) << vec4u(p);
        ends |= ((vec2u(upper.planes[p].w, lower.planes[p].x) >> vec2u(x)) & vec2u(1u)) << vec2u(p);
    }
    return strip_of(ends.x, level, ends.y);
}

fn stepped(upper: Band, band: Band, lower: Band) -> Planes {
    let root = diagram[0];
    var next: Planes;
    var west = strip_of(upper.west.w, band.west, lower.west.x);
    var middle = strip_at(upper, band, lower, 0u);
    let columns = select(32u, 0u, is_idle(upper, band, lower));
    for (var x = 0u; x < columns; x++) {
        let inner = strip_at(upper, band, lower, (x + 1u) & 31u);
        let is_last = x == 31u;
        let east = strip_of(
            select(inner.above.x, upper.east.w, is_last),
            select(inner.level, band.east, is_last),
            select(inner.below.w, lower.east.x, is_last),
        );
        let states = next_states(root, west, middle, east);
        for (var p = 0u; p < PLANES; p++) { // unroll
            next[p] |= ((states >> vec4u(p)) & vec4u(1u)) << vec4u(x);
        }
        west = middle;
        middle = east;
    }
    return next;
}
