const largest = (values, count) => values.sort((a, b) => b - a).slice(0, count);

console.log(largest([1, 2, 3], 2));
