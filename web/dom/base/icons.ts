// Paths for `icon`.
export const CHECK = 'M3 8.5l3.5 3.5L13 4.5';
export const CROSS = 'M4 4l8 8m0-8l-8 8';
export const BACK = 'M10 4L6 8l4 4';
export const FORWARD = 'M6 4l4 4-4 4';
export const COPY = 'M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3';
export const PENCIL = 'M2.5 13.5l.5-3 8-8L13.5 5l-8 8zM9.5 4L12 6.5';
export const REPEAT = 'M13.3 9.5a5.5 5.5 0 1 1-1-5L13.5 6m0-3.5V6H10';
export const THUMB = 'M5 7H2.5v6.5H12l1.5-5.5V6.5H9l.5-3L8 2 5 7v6.5';
export const FILE = 'M9 2H3.5v12h9V5.5zv3.5h3.5';
export const PLUS = 'M8 3v10M3 8h10';
export const DOWN = 'M8 3v10M4 9l4 4 4-4';
export const MICROPHONE = 'M6 4a2 2 0 0 1 4 0v3.5a2 2 0 0 1-4 0zM3.5 7.5a4.5 4.5 0 0 0 9 0M8 12v2';
export const SPEAKER = 'M2 6h2.5L8 3v10l-3.5-3H2zM10.5 6a3 3 0 0 1 0 4m2-6a6 6 0 0 1 0 8';
