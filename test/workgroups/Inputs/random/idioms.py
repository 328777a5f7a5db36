"""Idioms of GPU programmers that the vectoriser treats specially, and that chance alone would seldom write.

`table` has 16 words for each work-item, as has `fields`. In a template, `<a|b>` is one of the choices, and the same
text gives the same choice throughout.
"""

import re

from scope import Type

ANYWHERE = [
    # A grid-stride loop.
    """for (<int|uint> at = zi; at < 3 * total - n; at += <(size_t)total|get_local_size(0) * 64>)
         mix_in(hash, table[at]);""",
    # Ids from a quotient and a remainder. The divisor may be 0 where the division is not made.
    """<int|uint> by = <n % 70|shift * 16|1 << (n % 8)|width>, at = i + <0|shift|-40>;
       if (by) {
         <int|uint> row = at / by, column = at % by;
         mix_in(hash, row);
         if (at >= 0 && at < total && by > 0 && by < 200 && row * (by + 1) + column < 16 * total)
           mix_in(hash, table[row * (by + 1) + column]);
       }""",
    """int bits = n % 7, at = (i >> bits << bits + 1) + (i & (1 << bits) - 1);
       mix_in(hash, table[at]);""",
    # The fields of a struct.
    """global const uint *record = table + (<i|total - 1 - i|$uint % total>) * <4|5|8|16>;
       mix_in(hash, record[0]); mix_in(hash, record[1]);
       if (<1|$condition>) { mix_in(hash, as_float(record[2] >> 3) * 2); mix_in(hash, record[3]); }""",
    """global uint *record = fields + zi * <2|3|4|8>;
       if (<1|$condition|i != n>) for (int at = <0|1>; at < <2|3|4|8>; at++) record[at] = hash + at;""",
    # Vectors whose elements are all treated alike.
    """global const <uint4|uchar4|short8|uchar16> *in = (global const <uint4|uchar4|short8|uchar16> *)table;
       <uint4|uchar4|short8|uchar16> sum = in[<i|$uint % total|0>], step = in[total + i];
       for (int at = 0; at < <n % 3|me % 4>; at++) {
         <uint4|uchar4|short8|uchar16> next = in[at * total + <i|total - 1 - i|i / 3>];
         sum = <max(sum, next) ^ step|sum == next ? step : sum ^ next|(me & 1 ? sum : next) ^ step.s0>;
       }
       if (<1|$condition>) ((global <uint4|uchar4|short8|uchar16> *)fields)[<i|2 * i + 1|zi * 100003 % total>] = sum;""",
    """float4 colour = convert_float4(((global const <uint4|uchar4>*)table)[i]) * (float)<me|n>;
       ((global float4 *)fields)[i] = fmin(colour + 1, convert_float4(((global const int4 *)table)[i + 1]));""",
    # An index that both arms of a branch need.
    """if ($condition) mix_in(hash, table[i + n]);
       mix_in(hash, table[i + n] + table[i + n + 1]);""",
    """<float|double> angle = (table[i] % 4096) * <0.01f|100.f>;
       mix_in(hash, <sin|cos>(angle)); mix_in(hash, cos(angle)); mix_in(hash, sin(angle));""",
    # A bubble sort.
    """uint sorted[20];
       int length = <20|n % 20 + 1|me % 20 + 1>;
       for (int at = 0; at < length; at++) sorted[at] = table[(i + at) % (16 * total)];
       for (int end = length - 1; end > 0; end--)
         for (int at = 0; at < end; at++)
           if (sorted[at] > sorted[at + 1]) {
             uint greater = sorted[at];
             sorted[at] = sorted[at + 1];
             sorted[at + 1] = greater;
           }
       mix_in(hash, sorted[length / 2]);""",
    # An insertion sort.
    """uint best[<3|4|8>];
       for (int at = 0; at < <3|4|8>; at++) best[at] = ~0u;
       for (int next = 0; next < n % 16; next++) {
         uint word = table[next * total + i];
         int at = <3|4|8> - 1;
         for (; at > 0 && best[at - 1] > word; at--) best[at] = best[at - 1];
         best[at] = word;
       }
       for (int at = 0; at < <3|4|8>; at++) mix_in(hash, best[at]);""",
]
WITH_BARRIERS = [
    # An index and a pointer that advance between barriers.
    """global const uint *from = table + <i|me|$uint % total>;
       int at = 5 * total + <i|x * 2>;
       for (int step = 0; step < n % 5; step++, from += <total|n|3>, at <+=|-=> <total|step>) {
         mix_in(hash, *from);
         barrier(CLK_LOCAL_MEM_FENCE);
         mix_in(hash, table[at]);
         if (<0|step == shift>) break;
         barrier(CLK_LOCAL_MEM_FENCE);
       }
       mix_in(hash, *from + at);""",
    # Values that take each other's places between barriers.
    """uint a = table[i], b = $uint, c = hash;
       for (int step = 0; step < n % 5; step++) {
         uint old = a;
         a = <b|a * 3|c + a>;
         if (<1|step & 1>) barrier(CLK_LOCAL_MEM_FENCE);
         b = <old|b + old|c>;
         if (<0|step == shift>) { barrier(CLK_LOCAL_MEM_FENCE); c += old; break; }
         if (<1|$condition>) c = <b|c ^ old|c * 5>;
         barrier(CLK_LOCAL_MEM_FENCE);
       }
       barrier(CLK_LOCAL_MEM_FENCE);
       mix_in(hash, a); mix_in(hash, b); mix_in(hash, c);""",
]
# A work-item that has returned would leave its word unwritten.
WITH_WHOLE_GROUP = [
    """volatile local uint *seen = words;
       barrier(CLK_LOCAL_MEM_FENCE);
       seen[me] = hash;
       barrier(CLK_LOCAL_MEM_FENCE);
       if (<1|$condition>) mix_in(hash, seen[<size - 1 - me|me / 2|0>]);""",
]


def idioms(random, memory, fill, scope):
    """A few blocks, whose parameters are added to `memory`."""
    templates = ANYWHERE + 2 * WITH_BARRIERS * scope.is_convergent
    templates += WITH_WHOLE_GROUP * (scope.is_convergent and not scope.escapes)
    chosen = random.sample(templates, random.choice([0, 1, 1, 2]))
    # Two that write `fields` would race.
    if sum("fields" in template for template in chosen) > 1:
        chosen.pop()
    if chosen:
        memory.add("input", Type("uint"), lambda launch: 16 * launch.total, "table")
        memory.add("output", Type("uint"), lambda launch: 16 * launch.total, "fields")
    if any("words" in template for template in chosen):
        memory.add("local", Type("uint"), lambda launch: launch.group_size, "words")
    for template in chosen:
        choices = dict.fromkeys(re.findall(r"<(?=\S)(?:[^<>|\n]| << )+(?:\|(?:[^<>|\n]| << )+)+>", template))
        for text in choices:
            template = template.replace(text, random.choice(text[1:-1].split("|")))
        yield fill(f"{{ {template} }}", scope, depth=1)
