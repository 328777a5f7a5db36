"""Random expressions. They have no side effects, and one result whatever the compiler does."""

import re

from scope import Type

# `number` hides a NaN's sign, and adding zero hides which zero `fmin` and `fmax` choose.
FLOAT_FORMS = """
(A + B); (A - B); (A * B); (A + B); (A * B); (A / B); (-A); (A < B ? A : B); fabs(A); floor(A); rint(A);
trunc(A); sqrt(fabs(A)); fma(A, B, A); (fmin(A, B) + (T)0); (fmax(A, B) + (T)0); copysign(A, number(B))
"""
MATH_FORMS = """
sin(A); cos(A); exp(A); log(fabs(A)); pow(fabs(A), B); atan2(A, number(B)); tanh(A); hypot(A, B);
fmod(A, B); cbrt(A); erf(A); exp2(A); log1p(A); ceil(A); round(A)
"""
INTEGER_FORMS = """
min(A, B); max(A, B); rotate(A, B); mul_hi(A, B); add_sat(A, B); sub_sat(A, B); hadd(A, B); clz(A);
popcount(A); bitselect(A, B, A); select(A, B, A); as_T(abs(A)); as_T(abs_diff(A, B)); (T)(A & B);
(T)(A | B); (T)(A ^ B); (T)(A ^ B); (T)(~A); (T)(A >> B); (T)(A < B ? A : B)
"""
# Work-items' ids are tested as real kernels test them.
ID_CONDITIONS = """
i < n; zi < n; me == 0; me < size / 2; me < 5; me >= 16; me & 1; me % 3 == 0; me + $small < size;
x + $small < width; get_local_id(0) == 0; get_local_id(1) < 2; y > 0 && x > 0; i + $small >= 0; i / 16 % 2;
me != size - 1
"""


def forms(text):
    return [form.strip() for form in text.split(";")]


class Expressions:
    def __init__(self, random, types, has_math):
        self.random, self.types, self.has_math = random, types, has_math

    def fill(self, template, scope, is_uniform=False, depth=2):
        def filling(match):
            if match[1] == "small":
                return self.small(scope, is_uniform, depth)
            if match[1] == "condition":
                return self.condition(scope, is_uniform, depth)
            return self.any(Type(match[1]), scope, is_uniform, depth)

        return re.sub(r"\$(\w+)", filling, template)

    def any(self, type, scope, is_uniform, depth):
        if depth <= 0 or self.random.random() < 0.25:
            return self.leaf(type, scope, is_uniform, depth)
        kinds = [self.arithmetic] * 4 + [self.choice, self.conversion]
        kinds += [self.assembly] * 2 if type.lanes > 1 else [] if type.is_float else [self.division]
        return self.fill(self.random.choice(kinds)(type), scope, is_uniform, depth - 1)

    def leaf(self, type, scope, is_uniform, depth):
        places = [place for place in scope.places if place.is_uniform or not is_uniform]
        if depth < 0:
            places = [place for place in places if "$" not in place.template]
        if self.random.random() < 0.6:
            places = [place for place in places if place.type == type] or places
        if self.random.random() < 0.1:
            return self.constant(type)
        # The latest variables are the likeliest.
        place = self.random.choice(self.random.choice([places, places[-4:]]))
        return self.convert(self.fill(place.template, scope, is_uniform, depth - 1), place.type, type)

    def constant(self, type):
        if type.is_float:
            return f"(({type}){self.random.randint(-40, 40) / 8}f)"
        number = self.random.choice([0, 1, 2, 3, 7, 100, 255, self.random.getrandbits(64)])
        return f"(({type})({type.element}){number}UL)"

    def convert(self, text, source, target):
        if source.lanes > 1 and (source.lanes != target.lanes or self.random.random() < 0.3):
            lanes = "".join(f"{self.random.randrange(source.lanes):x}" for _ in range(target.lanes))
            text, source = f"({text}).s{lanes}", source.with_lanes(target.lanes)
        converted = target.with_lanes(source.lanes)
        if source != converted:
            must_saturate = source.is_float and not target.is_float
            text = f"convert_{converted}{'_sat' if must_saturate else ''}({text})"
        return text if converted == target else f"(({target})({text}))"

    def arithmetic(self, type):
        if type.is_float:
            # `shift / 8` is a zero that LLVM cannot see. Folding constants, it would fuse what SSE2 does not.
            math_forms = [form.replace("A", "(A + (T)(shift / 8))") for form in forms(MATH_FORMS)]
            form = self.random.choice(forms(FLOAT_FORMS) + (math_forms if self.has_math else []))
        elif self.random.random() < 0.5:
            form = self.random.choice(forms(INTEGER_FORMS))
        else:
            # Unsigned, and too wide to be promoted to `int`, so that it may wrap.
            wide = "uint" if type.size < 4 and type.lanes == 1 else type.unsigned
            operator = self.random.choice(["+", "+", "-", "*", "*", "<<"])
            form = f"convert_T(convert_{wide}(A) {operator} convert_{wide}(B))"
        return re.sub(r"\b[AB]\b", f"${type}", re.sub(r"T\b", type, form))

    def choice(self, type):
        return f"(({type})($condition ? ${type} : ${type}))"

    def conversion(self, type):
        source = self.random.choice(self.types)
        return self.convert(f"${source}", source, type)

    def assembly(self, type):
        return (
            f"(({type})({', '.join([f'${type.element}'] * type.lanes)}))" if type.lanes <= 4 else f"${type}"
        )

    def division(self, type):
        """Zero is a frequent divisor, and the prelude's functions test for it."""
        divisor = self.random.choice([f"${type}", f"({type})$small"])
        return f"{self.random.choice(['quotient', 'modulo'])}(${type}, {divisor})"

    def small(self, scope, is_uniform, depth):
        counters = [name for name, is_same in scope.counters if is_same or not is_uniform]
        templates = [
            f"({self.random.randint(-3, 3)})",
            "shift",
            "((int)($uint % 5) - 2)",
            *counters,
            *counters,
        ]
        return self.fill(self.random.choice(templates), scope, is_uniform, min(depth - 1, 0))

    def condition(self, scope, is_uniform, depth):
        scalar = self.random.choice(self.types).element
        templates = [f"${scalar} < ${scalar}", "$uint & 4", "$uint % 3 != 1", "$uint % 16 == 0", "$small > 0"]
        if depth > 0:
            templates += ["$condition && $condition", "$condition || $condition"]
        if not is_uniform and self.random.random() < 0.35:
            templates = forms(ID_CONDITIONS)
        return f"({self.fill(self.random.choice(templates), scope, is_uniform, depth - 1)})"
