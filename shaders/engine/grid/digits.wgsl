// A number for each of 32 cells, as a word for each binary digit from the lowest, so that one gate serves them all.
// Sums wrap at 2^DIGITS, so a negative number can be added like any other.

alias Numbers = array<u32, DIGITS>;

fn added(first: Numbers, second: Numbers) -> Numbers {
    var sum: Numbers;
    var carry = 0u;
    for (var i = 0u; i < DIGITS; i++) { // unroll
        sum[i] = first[i] ^ second[i] ^ carry;
        carry = (first[i] & second[i]) | ((first[i] ^ second[i]) & carry);
    }
    return sum;
}

// One more for the cells in `up`, and one less for those in `down`.
fn nudged(numbers: Numbers, up: u32, down: u32) -> Numbers {
    var result: Numbers;
    var carry = up ^ down;
    for (var i = 0u; i < DIGITS; i++) { // unroll
        result[i] = numbers[i] ^ carry;
        carry &= numbers[i] ^ down;
    }
    return result;
}

fn for_every_cell(number: u32) -> Numbers {
    var numbers: Numbers;
    for (var i = 0u; i < DIGITS; i++) { // unroll
        numbers[i] = 0u - ((number >> i) & 1u);
    }
    return numbers;
}

fn moved_east(numbers: Numbers, cells: u32) -> Numbers {
    var moved: Numbers;
    for (var i = 0u; i < DIGITS; i++) { // unroll
        moved[i] = numbers[i] << cells;
    }
    return moved;
}

// For each cell, how many bits of `gained` there are up to its own, less those of `lost`.
fn running_totals(gained: vec2u, lost: vec2u) -> Numbers {
    // Counting what is not lost keeps the numbers positive, so that the compiler sees their high digits to be empty.
    let bits = vec4u(gained, ~lost);
    var totals: Numbers;
    for (var i = 0u; i < 4; i++) { // unroll
        totals = nudged(totals, bits[i], 0u);
    }
    // Each turn doubles the run of cells that a total covers:  a b c d  ->  a ab bc cd  ->  a ab abc abcd
    for (var i = 0u; i < 5; i++) { // unroll
        totals = added(totals, moved_east(totals, 1u << i));
    }

    // That counts two too many a cell. These are the digits of -2, -4, ... -64.
    const PATTERNS = array(0u, 0x55555555u, 0x33333333u, 0x0f0f0f0fu, 0x00ff00ffu, 0x0000ffffu, ALL);
    var correction: Numbers;
    for (var i = 0u; i < DIGITS; i++) { // unroll
        correction[i] = PATTERNS[min(i, 6u)];
    }
    return added(totals, correction);
}
