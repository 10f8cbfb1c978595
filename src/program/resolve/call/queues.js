// The queues that LeetCode supplies to JavaScript solutions. They have the interface of the packages
// of datastructures-js, of which LeetCode has used two versions.
"use strict";

class Collection {
  isEmpty() { return this.size() === 0; }
  push(...args) { return this.enqueue(...args); }
  pop() { return this.dequeue(); }
  [Symbol.iterator]() { return this.toArray()[Symbol.iterator](); }
}

class Queue extends Collection {
  constructor(items) {
    super();
    this.items = items || [];
    this.start = 0;
  }

  static fromArray(items) { return new Queue(items); }
  size() { return this.items.length - this.start; }
  front() { return this.isEmpty() ? null : this.items[this.start]; }
  back() { return this.isEmpty() ? null : this.items[this.items.length - 1]; }
  toArray() { return this.items.slice(this.start); }
  clear() { this.start = this.items.length; }

  enqueue(item) {
    this.items.push(item);
    return this;
  }

  dequeue() {
    const item = this.front();
    if (++this.start * 2 > this.items.length) [this.items, this.start] = [this.toArray(), 0];
    return item;
  }
}

/** A binary heap. It takes a comparison function, or an object that has one as `compare`. */
class PriorityQueue extends Collection {
  constructor(options, items) {
    super();
    this.compare = options.compare || options;
    this.heap = [];
    for (const item of items || []) this.enqueue(item);
  }

  static fromArray(items, options) {
    return items.reduce((queue, item) => queue.enqueue(item), new this(options));
  }

  size() { return this.heap.length; }
  front() { return this.isEmpty() ? null : this.heap[0]; }
  back() { return this.isEmpty() ? null : this.heap.reduce((a, b) => (this.compare(b, a) > 0 ? b : a)); }
  toArray() { return [...this.heap].sort(this.compare); }
  clear() { this.heap = []; }

  enqueue(item) {
    const { heap, compare } = this;
    let at = heap.length;
    for (; at > 0 && compare(heap[(at - 1) >> 1], item) > 0; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = item;
    return this;
  }

  dequeue() {
    const { heap, compare } = this;
    const [first, last] = [this.front(), heap.pop()];
    let at = 0;
    for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
      if (child + 1 < heap.length && compare(heap[child], heap[child + 1]) > 0) child++;
      if (!(compare(last, heap[child]) > 0)) break;
      heap[at] = heap[child];
    }
    if (heap.length > 0) heap[at] = last;
    return first;
  }
}

/**
 * Returns the class that orders items by their priorities, in the direction of `sign`. The older
 * version gives out `{ priority, element }`, and the newer one gives out the items themselves. Both
 * can be created without an argument, and `readsEntries` then decides.
 */
function orderedQueue(sign, readsEntries) {
  const order = (a, b) => (a < b ? -sign : a > b ? sign : 0);
  return class extends PriorityQueue {
    constructor(options) {
      const { compare, priority } = options || {};
      const hasEntries = Boolean(priority) || (!options && readsEntries);
      const priorityOf = priority || (typeof options === "function" ? options : (item) => item);
      const keyOf = hasEntries ? (entry) => entry.priority : priorityOf;
      super(compare || ((a, b) => order(keyOf(a), keyOf(b))));
      Object.assign(this, { hasEntries, priorityOf });
    }

    enqueue(element, priority = this.priorityOf(element)) {
      return super.enqueue(this.hasEntries ? { priority, element } : element);
    }
  };
}

/** Returns the classes for the solution whose text is `source`. */
module.exports = (source) => {
  const readsEntries = /\.(element|priority)\b|[{,]\s*element\s*(:[^{}=]+)?(,[^{}=]*)?\}\s*=/.test(source);
  const [MinPriorityQueue, MaxPriorityQueue] = [1, -1].map((sign) => orderedQueue(sign, readsEntries));
  return { Queue, PriorityQueue, MinPriorityQueue, MaxPriorityQueue };
};
