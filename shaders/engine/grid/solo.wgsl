// For an adapter without subgroups: an invocation steps one tile alone, with its own two halos.

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var columns: array<Column, SLOTS>;
    for (var s = 0u; s < SLOTS; s++) { // unroll
        columns[s] = column_of(invocation(id, WORKGROUP), s, s != 0u && s != SLOTS - 1u);
    }
    if columns[1].written != 0u {
        walk(columns);
    }
}
