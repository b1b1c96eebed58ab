// What plots.js needs of Chart.js and D3. The build bundles this.
import { Chart, Legend, LinearScale, LineElement, LogarithmicScale, PointElement, ScatterController, Title } from "chart.js";

Chart.register(Legend, LinearScale, LineElement, LogarithmicScale, PointElement, ScatterController, Title);
export { Chart };
export { drawPoint } from "chart.js/helpers";
export { contours } from "d3-contour";
