import { besideList } from '../beside-list.ts';

export default besideList(3000);
