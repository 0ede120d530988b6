// Code for the sandbox that fills in the parts of `spec` that depend on the rows: order, labels and colours.
export const LAYOUT_CODE = `function inCalendarOrder(names) {
  for (const cycle of ['jan feb mar apr may jun jul aug sep oct nov dec', 'mon tue wed thu fri sat sun']) {
    const place = (name) => cycle.split(' ').indexOf(String(name).slice(0, 3).toLowerCase());
    const turns = names.filter((name, index) => place(name) > place(names[(index + 1) % names.length])).length;
    // A year that starts in April is in order already.
    if (turns > 1 && names.every((name) => place(name) >= 0)) return names.sort((a, b) => place(a) - place(b));
  }
  return names;
}

function dateFormat(dates) {
  const all = (pattern) => dates.every((date) => pattern.test(date));
  const share = (length) => dates.every((date) => date.slice(0, length) === dates[0].slice(0, length));
  const hasTimes = !all(/^[^T]*(T[0:.]*)?$/);
  const hasSeconds = !all(/^[^T]*(T.{5}(:00[.0]*)?)?$/);
  const isYearly = !plan.period && all(/^.{4}-01-01/) && !share(4);
  if (hasTimes) return (share(10) ? '' : '%b %-d, ') + (hasSeconds ? '%H:%M:%S' : '%H:%M');
  if (plan.period === 'quarter') return 'Q%q %Y';
  if (plan.period === 'year' || isYearly) return '%Y';
  return all(/^.{7}(-01|$)/) ? '%b %Y' : '%b %-d, %Y';
}

function labelAxis(x, xs, order) {
  const isOrdinal = x.type === 'ordinal';
  if (isOrdinal) x.sort = order ?? (steps.isCategorical ? inCalendarOrder(xs) : 'ascending');
  if (!x.axis) return;
  if (steps.isDate && isOrdinal) x.axis.labelExpr = 'utcFormat(toDate(datum.value), "' + dateFormat(xs) + '")';
  if (steps.isDate && !isOrdinal && xs.length <= 12) {
    x.axis.format = dateFormat(xs);
    x.axis.values = { expr: JSON.stringify(xs.map(Date.parse).sort((a, b) => a - b)) };
  }
  if (isOrdinal && xs.length > steps.labelsMax) {
    Object.assign(x.axis, { labelAngle: 0, labelOverlap: true, labelSeparation: 12 });
    x.scale = { paddingInner: xs.length > 100 ? 0 : 0.1 };
  }
}

// A stack would draw a gap as zero, and a line cannot show a value that stands alone.
function shapeLines(y, count, hasGaps) {
  if (hasGaps || count < 3) spec.mark.point = { size: count > 60 ? 8 : 40 };
  if (plan.mark === 'line' && count > 150) spec.mark.strokeWidth = 1.2;
  if (plan.mark === 'area' && hasGaps) {
    y.stack = null;
    spec.mark.opacity = 0.55;
  }
}

const ownColor = (name) => (Object.hasOwn(plan.colors, name) ? plan.colors[name] : undefined);

// A series keeps its colour when another is removed.
function seriesColors(shown, allSeries) {
  const othersLast = (a, b) => (a === 'All others') - (b === 'All others');
  const names = allSeries.length <= steps.seriesMax ? allSeries : [...shown].sort(othersLast);
  const shade = (index) => plan.color + Math.round(255 - (185 * index) / Math.max(1, names.length - 1)).toString(16);
  const colorAt = (index) => (plan.color ? shade(index) : plan.style.colors[index]);
  const domain = names.filter((name) => shown.has(name));
  return { domain, range: domain.map((name) => ownColor(name) ?? colorAt(names.indexOf(name))) };
}

function barColors(names) {
  const condition = names.map((name) => ({ test: { field: 'x', equal: name }, value: ownColor(name) }));
  return { condition, value: spec.mark.color };
}

function chart(rows) {
  const { values, allSeries, order, isCombined } = pointsOf(rows);
  const { mark, encoding, labels, ...rest } = spec;
  const { [steps.along]: x, [steps.across]: y } = encoding;
  const xs = [...new Set(values.map((point) => point.x))];

  if (x) labelAxis(x, xs, order);
  if (isCombined && !plan.yTitle) y.title = steps.combinedTitle;
  if (isCombined && !x) steps.notes.unshift(steps.combinedTitle);
  if (plan.mark === 'line' || plan.mark === 'area') shapeLines(y, xs.length, values.some((point) => point.y === null));
  if (encoding.color) encoding.color.scale = seriesColors(new Set(values.map((point) => point.series)), allSeries);
  else if (plan.mark === 'bar' && xs.some(ownColor)) encoding.color = barColors(xs.filter(ownColor));
  if (steps.notes.length > 0) rest.title = { text: '', ...rest.title, subtitle: steps.notes };

  const layer = [{ mark, encoding }];
  if (labels) layer.push({ mark: labels.mark, encoding: { ...encoding, ...labels.encoding } });
  return { ...rest, layer, data: { values } };
}`;
