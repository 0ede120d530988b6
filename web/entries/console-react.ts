'use client';

export * from '../dev/console/react.tsx';
