"""Programs to choose from."""

EXAMPLES = {
    "multiply": """\
a = 6
b = 7
product = 0
while b > 0:
    product += a
    b -= 1
print(product)
""",
    "gcd": """\
a = 1071
b = 462
while b > 0:
    rest = a % b
    a = b
    b = rest
print(a)
""",
    "fibonacci": """\
a = 0
b = 1
while a < 200:
    print(a)
    b += a
    a = b - a
""",
    "collatz": """\
n = 7
while n > 1:
    if n % 2 == 0:
        n //= 2
    else:
        n = 3 * n + 1
    print(n)
""",
    "primes": """\
n = 2
while True:
    d = 2
    while d * d <= n and n % d > 0:
        d += 1
    if d * d > n:
        print(n)
    n += 1
""",
}
