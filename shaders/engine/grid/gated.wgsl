// Steps a block for automaton.wgsl by gates, a row at a time. `next_words` comes from `gates.rs`.

alias Words = array<u32, PLANES>;

// A plane of a band, moved so that each cell has its neighbour to the west, itself, and the one to the east.
fn sideways(band: Band, plane: u32, rows: vec4u) -> array<vec4u, 3> {
    let west = (rows << vec4u(1u)) | ((band.west >> vec4u(plane)) & vec4u(1u));
    let east = (rows >> vec4u(1u)) | ((band.east >> vec4u(plane)) << vec4u(31u));
    return array(west, rows, east);
}

fn stepped(upper: Band, band: Band, lower: Band) -> Planes {
    var around: array<Planes, 9>;
    for (var p = 0u; p < PLANES; p++) { // unroll
        let above = sideways(upper, p, upper.planes[p]);
        let level = sideways(band, p, band.planes[p]);
        let below = sideways(lower, p, lower.planes[p]);
        for (var x = 0u; x < 3; x++) { // unroll
            around[x][p] = vec4u(above[x].w, level[x].xyz);
            around[3u + x][p] = level[x];
            around[6u + x][p] = vec4u(level[x].yzw, below[x].x);
        }
    }
    var next: Planes;
    for (var row = select(0, 4, is_idle(upper, band, lower)); row < 4; row++) {
        var cells: array<Words, 9>;
        for (var i = 0u; i < 9; i++) { // unroll
            for (var p = 0u; p < PLANES; p++) { // unroll
                cells[i][p] = row_of(around[i][p], row);
            }
        }
        let words = next_words(cells);
        for (var p = 0u; p < PLANES; p++) { // unroll
            next[p] = vec4u(next[p].yzw, words[p]);
        }
    }
    return next;
}
