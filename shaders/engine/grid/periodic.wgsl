// 32 cells of row y from column x on, going round the torus as often as it takes.
fn periodic_word(cells: texture_2d<u32>, grid: Grid, start: vec2i, plane: i32) -> u32 {
    let y = modulo(start.y, grid.size.y);
    var x = modulo(start.x, grid.size.x);
    var word = 0u;
    for (var filled = 0; filled < 32; ) {
        let piece = row_of(load_block(cells, grid, vec2i(x >> 5u, y >> 2u), plane), y) >> u32(x & 31);
        let length = min(32 - (x & 31), grid.size.x - x);
        word |= piece << u32(filled);
        filled += length;
        x = select(x + length, 0, x + length == grid.size.x);
    }
    return word;
}
